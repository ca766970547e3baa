package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Writes bytes as hexadecimal digits, through a table. */
public final class HexEncode implements Job {
  private static final char[] DIGITS = "0123456789abcdef".toCharArray();

  private final byte[] data;
  private final char[] hex;

  public HexEncode(Size size) {
    data = new Inputs().bytes(size.elements());
    hex = new char[2 * data.length];
  }

  @Override
  public Object run() {
    int at = 0;
    for (byte b : data) {
      hex[at++] = DIGITS[(b >> 4) & 0xf];
      hex[at++] = DIGITS[b & 0xf];
    }
    return hex;
  }
}
