package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Copies a text without its white space. */
public final class StripSpaces implements Job {
  private final char[] text;
  private final char[] stripped;

  public StripSpaces(Size size) {
    text = new Inputs().text(size.elements(), "{ \"key\": [1, 2],\n\t\"more\": null }");
    stripped = new char[text.length];
  }

  @Override
  public Object run() {
    int length = 0;
    for (char c : text) {
      switch (c) {
        case ' ', '\t', '\r', '\n' -> {}
        default -> stripped[length++] = c;
      }
    }
    return new Object[] {length, stripped};
  }
}
