package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Reads pairs of hexadecimal digits, and rejects anything else. */
public final class HexDecode implements Job {
  private final char[] hex;
  private final byte[] data;

  public HexDecode(Size size) {
    data = new byte[size.elements()];
    hex = new Inputs().text(2 * data.length, "0123456789abcdefABCDEF");
  }

  @Override
  public Object run() {
    for (int i = 0; i < hex.length; i += 2) {
      data[i / 2] = (byte) ((digit(hex[i]) << 4) | digit(hex[i + 1]));
    }
    return data;
  }

  private static int digit(char c) {
    if (c >= '0' && c <= '9') {
      return c - '0';
    }
    if (c >= 'a' && c <= 'f') {
      return c - 'a' + 10;
    }
    if (c >= 'A' && c <= 'F') {
      return c - 'A' + 10;
    }
    throw new IllegalArgumentException("not a hexadecimal digit: " + c);
  }
}
