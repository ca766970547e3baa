package samples;

import java.util.Arrays;
import java.util.Locale;

/**
 * How fast a job ran once it was warm, and a hash of what it produced.
 *
 * @param nanoseconds the time of the fastest run
 */
public record Timing(long nanoseconds, long hash) {
  /** Prints a line for each job: {@code Timing SIZE SECONDS SAMPLE...}. */
  public static void main(String[] args) {
    if (args.length < 3) {
      System.err.println("usage: Timing SIZE SECONDS SAMPLE...");
      System.exit(2);
    }
    Size size = Size.valueOf(args[0].toUpperCase(Locale.ROOT));
    for (String name : Arrays.copyOfRange(args, 2, args.length)) {
      Job job = Sample.valueOf(name.toUpperCase(Locale.ROOT)).prepare(size);
      System.out.println(of(job, Double.parseDouble(args[1])).line());
    }
  }

  public String line() {
    return nanoseconds + " " + hash;
  }

  /** Reads a {@link #line}. */
  public static Timing parse(String line) {
    String[] fields = line.strip().split(" ", -1);
    return new Timing(Long.parseLong(fields[0]), Long.parseLong(fields[1]));
  }

  /** How many times faster this is than the other. */
  public double gainOver(Timing other) {
    return (double) other.nanoseconds / nanoseconds;
  }

  /** Repeats the job for the given time, and at least once. */
  public static Timing of(Job job, double seconds) {
    long deadline = System.nanoTime() + (long) (seconds * 1e9);
    long fastest = Long.MAX_VALUE;
    Object result;
    do {
      long start = System.nanoTime();
      result = job.run();
      fastest = Math.min(fastest, System.nanoTime() - start);
    } while (System.nanoTime() < deadline);
    return new Timing(fastest, Fingerprint.of(result));
  }
}
