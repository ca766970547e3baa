package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Restores values from their zigzag-coded distances. */
public final class DeltaDecode implements Job {
  private final int[] codes;
  private final int[] values;

  public DeltaDecode(Size size) {
    codes = new Inputs().ints(size.elements(), 0, 4096);
    values = new int[codes.length];
  }

  @Override
  public Object run() {
    int current = 0;
    for (int i = 0; i != codes.length; ++i) {
      current += (codes[i] >>> 1) ^ -(codes[i] & 1);
      values[i] = current;
    }
    return values;
  }
}
