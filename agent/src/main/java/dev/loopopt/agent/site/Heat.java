package dev.loopopt.agent.site;

/** Sums the recent samples of one piece of code. Only the sampler's thread uses it. */
public final class Heat {
  private static final int MAX_THRESHOLD = 1 << 10;

  private final int halfLife;
  private int threshold;
  private int sum;
  private long halvedAt;

  /** The sum halves every {@code halfLife} rounds of sampling, so hot means a share of the time. */
  public Heat(int threshold, int halfLife) {
    this.halfLife = halfLife;
    this.threshold = threshold;
  }

  /** Adds a sample and returns whether the code is hot. Each time, the next takes twice as long. */
  public boolean add(int weight, long round) {
    long halvings = (round - halvedAt) / halfLife;
    halvedAt += halvings * halfLife;
    sum = (halvings < Integer.SIZE ? sum >> halvings : 0) + weight;
    if (sum < threshold) {
      return false;
    }
    sum = 0;
    threshold = Math.min(2 * threshold, MAX_THRESHOLD);
    return true;
  }
}
