package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Draws translucent ARGB pixels over opaque ones. */
public final class AlphaBlend implements Job {
  private final int[] front;
  private final int[] back;
  private final int[] blended;

  public AlphaBlend(Size size) {
    Inputs inputs = new Inputs();
    front = inputs.ints(size.elements());
    back = inputs.ints(front.length);
    blended = new int[front.length];
  }

  @Override
  public Object run() {
    for (int i = 0; i < blended.length; i++) {
      int over = front[i];
      int under = back[i];
      int alpha = over >>> 24;
      int red = (((over >> 16) & 0xff) * alpha + ((under >> 16) & 0xff) * (255 - alpha)) / 255;
      int green = (((over >> 8) & 0xff) * alpha + ((under >> 8) & 0xff) * (255 - alpha)) / 255;
      int blue = ((over & 0xff) * alpha + (under & 0xff) * (255 - alpha)) / 255;
      blended[i] = 0xff000000 | (red << 16) | (green << 8) | blue;
    }
    return blended;
  }
}
