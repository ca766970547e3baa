package dev.loopopt.agent.site;

/** Sums the recent samples of one piece of code. Only the sampler's thread uses it. */
public final class Heat {
  private static final long HALF_LIFE_NANOS = 5_000_000_000L;
  private static final int MAX_THRESHOLD = 1 << 10;

  private int threshold;
  private int sum;
  private long halvedAt = System.nanoTime();

  public Heat(int threshold) {
    this.threshold = threshold;
  }

  /** Adds a sample and returns whether the code is hot. Each time, the next takes twice as long. */
  public boolean add(int weight, long now) {
    long halvings = (now - halvedAt) / HALF_LIFE_NANOS;
    halvedAt += halvings * HALF_LIFE_NANOS;
    sum = (halvings < Integer.SIZE ? sum >> halvings : 0) + weight;
    if (sum < threshold) {
      return false;
    }
    sum = 0;
    threshold = Math.min(2 * threshold, MAX_THRESHOLD);
    return true;
  }
}
