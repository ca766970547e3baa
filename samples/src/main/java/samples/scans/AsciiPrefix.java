package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** An encoder's fast path: copies characters to bytes up to the first that is not ASCII. */
public final class AsciiPrefix implements Job {
  private final char[] text;
  private final byte[] encoded;

  public AsciiPrefix(Size size) {
    text = new Inputs().text(size.elements(), "plain ASCII text.");
    text[text.length - 2] = 'é';
    encoded = new byte[text.length];
  }

  @Override
  public Object run() {
    int copied = 0;
    for (; copied < text.length; copied++) {
      char c = text[copied];
      if (c >= 0x80) {
        break;
      }
      encoded[copied] = (byte) c;
    }
    return new Object[] {copied, encoded};
  }
}
