package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** The number of bytes that a text without surrogates takes in UTF-8. */
public final class Utf8Length implements Job {
  private final char[] text;

  public Utf8Length(Size size) {
    text = new Inputs().text(size.elements(), "Größe und Maß, размер, 寸法 in €");
  }

  @Override
  public Object run() {
    int bytes = 0;
    for (char c : text) {
      if (c < 0x80) {
        bytes++;
      } else if (c < 0x800) {
        bytes += 2;
      } else {
        bytes += 3;
      }
    }
    return bytes;
  }
}
