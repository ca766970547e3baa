package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Stores each value as its zigzag-coded distance from the one before. */
public final class DeltaEncode implements Job {
  private final long[] values;
  private final long[] codes;

  public DeltaEncode(Size size) {
    values = new Inputs().longs(size.elements());
    codes = new long[values.length];
  }

  @Override
  public Object run() {
    long previous = 0;
    for (int i = 0; i < values.length; i++) {
      long delta = values[i] - previous;
      previous = values[i];
      codes[i] = (delta << 1) ^ (delta >> 63);
    }
    return codes;
  }
}
