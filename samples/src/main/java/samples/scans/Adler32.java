package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** The Adler-32 checksum, reduced once per block. */
public final class Adler32 implements Job {
  private static final int MODULUS = 65_521;

  /** The most bytes whose sums fit an {@code int}. */
  private static final int BLOCK = 3800;

  private final byte[] data;

  public Adler32(Size size) {
    data = new Inputs().bytes(size.elements());
  }

  @Override
  public Object run() {
    int low = 1;
    int high = 0;
    for (int start = 0; start < data.length; start += BLOCK) {
      int end = Math.min(start + BLOCK, data.length);
      for (int i = start; i < end; i++) {
        low += data[i] & 0xff;
        high += low;
      }
      low %= MODULUS;
      high %= MODULUS;
    }
    return (high << 16) | low;
  }
}
