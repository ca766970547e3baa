package samples.programs;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Finds the edges in an ARGB image: luminance, a Sobel filter, then a threshold. */
public final class EdgeDetector implements Job {
  private static final int THRESHOLD = 200;

  private final int width;
  private final int height;
  private final int[] argb;
  private final byte[] luminance;
  private final byte[] edges;

  public EdgeDetector(Size size) {
    width = size.pick(14, 320, 3840);
    height = size.pick(10, 240, 2160);
    argb = new Inputs().ints(width * height);
    luminance = new byte[argb.length];
    edges = new byte[argb.length];
  }

  @Override
  public Object run() {
    desaturate();
    sobel();
    return edges;
  }

  private void desaturate() {
    for (int i = 0; i < argb.length; i++) {
      int pixel = argb[i];
      luminance[i] =
          (byte)
              ((54 * ((pixel >> 16) & 0xff) + 183 * ((pixel >> 8) & 0xff) + 19 * (pixel & 0xff))
                  >> 8);
    }
  }

  private void sobel() {
    for (int y = 1; y < height - 1; y++) {
      for (int x = 1; x < width - 1; x++) {
        int across =
            at(x + 1, y - 1)
                + 2 * at(x + 1, y)
                + at(x + 1, y + 1)
                - at(x - 1, y - 1)
                - 2 * at(x - 1, y)
                - at(x - 1, y + 1);
        int down =
            at(x - 1, y + 1)
                + 2 * at(x, y + 1)
                + at(x + 1, y + 1)
                - at(x - 1, y - 1)
                - 2 * at(x, y - 1)
                - at(x + 1, y - 1);
        edges[y * width + x] = (byte) (Math.abs(across) + Math.abs(down) > THRESHOLD ? 255 : 0);
      }
    }
  }

  private int at(int x, int y) {
    return luminance[y * width + x] & 0xff;
  }
}
