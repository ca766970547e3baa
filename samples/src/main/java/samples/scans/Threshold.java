package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Turns a grey image into black and white. */
public final class Threshold implements Job {
  private final byte[] grey;
  private final byte[] binary;
  private final int level;

  public Threshold(Size size) {
    grey = new Inputs().bytes(size.elements());
    binary = new byte[grey.length];
    level = 140;
  }

  @Override
  public Object run() {
    for (int i = 0; i < grey.length; i++) {
      if ((grey[i] & 0xff) >= level) {
        binary[i] = (byte) 0xff;
      } else {
        binary[i] = 0;
      }
    }
    return binary;
  }
}
