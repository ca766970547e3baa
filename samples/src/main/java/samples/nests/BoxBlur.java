package samples.nests;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Replaces each pixel by the mean of those of its 5 by 5 neighbours that lie inside the image. */
public final class BoxBlur implements Job {
  private static final int RADIUS = 2;

  private final int side;
  private final int[] image;
  private final int[] blurred;

  public BoxBlur(Size size) {
    side = size.pick(12, 450, 2200);
    image = new Inputs().ints(side * side, 0, 256);
    blurred = new int[image.length];
  }

  @Override
  public Object run() {
    for (int y = 0; y < side; y++) {
      for (int x = 0; x < side; x++) {
        int sum = 0;
        int count = 0;
        for (int dy = -RADIUS; dy <= RADIUS; dy++) {
          for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            if (y + dy >= 0 && y + dy < side && x + dx >= 0 && x + dx < side) {
              sum += image[(y + dy) * side + x + dx];
              count++;
            }
          }
        }
        blurred[y * side + x] = sum / count;
      }
    }
    return blurred;
  }
}
