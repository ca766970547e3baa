package programs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleUnaryOperator;

/** Runs the scenario that its argument names, and prints what a program could observe. */
public final class Scenarios {
  private static final long PATIENCE_MILLIS = 60_000;

  private Scenarios() {}

  public static void main(String[] args) throws Exception {
    System.out.println(Scenarios.class.getDeclaredMethod(args[0]).invoke(null));
  }

  static Object oneLongCall() {
    return Product.checksum(1100);
  }

  /** Too short to be sampled. The pauses give the compile thread time to open and compile. */
  static Object shortCalls() throws InterruptedException {
    for (int i = 0; i < 10; i++) {
      Product.checksum(4);
      Thread.sleep(150);
    }
    return "done";
  }

  static Object hotNest() throws Exception {
    return repeatUntilRemark("#multiply", () -> Product.checksum(Product.SIDE));
  }

  static Object plainClass() throws Exception {
    byte[] text = new byte[50_000];
    Arrays.fill(text, 100, 900, (byte) '\n');
    return repeatUntilRemark("#count", () -> Lines.count(text));
  }

  static Object plainClassAfterInput() throws Exception {
    System.out.println(" ".repeat(Lines.count(new byte[] {'\n'})));
    System.in.readAllBytes();
    return plainClass();
  }

  static Object receivers() {
    List<DoubleUnaryOperator> steps = List.of(x -> x + 2, x -> x * 3, Math::sqrt);
    double[] values = new double[5000];
    for (int i = 0; i < 30; i++) {
      map(values, steps.get(i % 3));
    }
    return values[77];
  }

  static Object virtualThread() throws Exception {
    FutureTask<Object> work = new FutureTask<>(Scenarios::hotNest);
    Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
    return work.get();
  }

  static Object surroundings() throws NoSuchFieldException {
    Thread.currentThread().interrupt();
    LockSupport.unpark(Thread.currentThread());
    Product.checksum(40);
    boolean interrupted = Thread.interrupted();
    return List.of(
        interrupted,
        Thread.activeCount(),
        Product.class.getDeclaredMethods().length,
        Product.class.getDeclaredFields().length,
        String.class.getDeclaredField("value").trySetAccessible());
  }

  private static void map(double[] values, DoubleUnaryOperator step) {
    for (int i = 0; i < values.length; i++) {
      values[i] = step.applyAsDouble(values[i]);
    }
  }

  /**
   * Repeats the work until the agent has printed this to the file of standard error, and a little
   * more.
   */
  private static Object repeatUntilRemark(String text, Callable<Object> work) throws Exception {
    Object first = work.call();
    long end = System.currentTimeMillis() + PATIENCE_MILLIS;
    for (boolean last = false; !last; ) {
      last = Files.readString(Path.of("err")).contains(text) || System.currentTimeMillis() > end;
      // A class that is already loaded gets its sites only while no thread is in its loops.
      Thread.sleep(30);
      // The sampler looks for a share of the time, however fast one call is.
      for (long until = System.currentTimeMillis() + 60; System.currentTimeMillis() < until; ) {
        if (!work.call().equals(first)) {
          throw new AssertionError();
        }
      }
    }
    return first;
  }

  /** Nothing here looks numeric as it loads. */
  static final class Lines {
    private Lines() {}

    static int count(byte[] text) {
      int lines = 0;
      for (int i = 0; i < text.length; i++) {
        lines += text[i] == '\n' ? 1 : 0;
      }
      return lines;
    }
  }
}
