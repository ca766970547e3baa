package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Converts planar video to packed RGB in fixed point. */
public final class YuvToRgb implements Job {
  private final byte[] luma;
  private final byte[] blueChroma;
  private final byte[] redChroma;
  private final int[] rgb;

  public YuvToRgb(Size size) {
    Inputs inputs = new Inputs();
    rgb = new int[size.elements()];
    luma = inputs.bytes(rgb.length);
    blueChroma = inputs.bytes(rgb.length);
    redChroma = inputs.bytes(rgb.length);
  }

  @Override
  public Object run() {
    for (int i = 0; i < rgb.length; i++) {
      int y = 298 * (Byte.toUnsignedInt(luma[i]) - 16) + 128;
      int u = Byte.toUnsignedInt(blueChroma[i]) - 128;
      int v = Byte.toUnsignedInt(redChroma[i]) - 128;
      rgb[i] =
          (channel(y + 409 * v) << 16)
              | (channel(y - 100 * u - 208 * v) << 8)
              | channel(y + 516 * u);
    }
    return rgb;
  }

  private static int channel(int fixedPoint) {
    return Math.max(0, Math.min(255, fixedPoint >> 8));
  }
}
