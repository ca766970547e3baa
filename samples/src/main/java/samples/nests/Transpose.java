package samples.nests;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Transposes a flat image. */
public final class Transpose implements Job {
  private final int width;
  private final int height;
  private final int[] source;
  private final int[] target;

  public Transpose(Size size) {
    width = size.pick(13, 512, 4096);
    height = size.pick(10, 384, 3072);
    source = new Inputs().ints(width * height);
    target = new int[source.length];
  }

  @Override
  public Object run() {
    for (int y = 0, from = 0; y < height; y++) {
      for (int x = 0; x < width; x++, from++) {
        target[x * height + y] = source[from];
      }
    }
    return target;
  }
}
