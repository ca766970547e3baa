package samples.scans;

import java.util.Arrays;
import samples.Inputs;
import samples.Job;
import samples.Size;

/** Marks the rows of a column that pass a filter, one bit for each. */
public final class SelectionBitmap implements Job {
  private final float[] prices;
  private final long[] words;

  public SelectionBitmap(Size size) {
    prices = new Inputs().floats(size.elements());
    words = new long[prices.length / Long.SIZE + 1];
  }

  @Override
  public Object run() {
    Arrays.fill(words, 0);
    for (int row = 0; row < prices.length; row++) {
      if (prices[row] > 0.1f) {
        words[row >> 6] |= 1L << row;
      }
    }
    return words;
  }
}
