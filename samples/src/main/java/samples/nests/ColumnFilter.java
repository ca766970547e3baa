package samples.nests;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Filters an image's columns through a line buffer. */
public final class ColumnFilter implements Job {
  private final int side;
  private final float[] image;
  private final float[] taps;
  private final float[] line;
  private final float[] filtered;

  public ColumnFilter(Size size) {
    side = size.pick(16, 400, 2400);
    Inputs inputs = new Inputs();
    image = inputs.floats(side * side);
    taps = inputs.floats(9);
    line = new float[side];
    filtered = new float[side * side];
  }

  @Override
  public Object run() {
    for (int x = 0; x < side; x++) {
      for (int y = 0; y < side; y++) {
        line[y] = image[y * side + x];
      }
      for (int y = 0; y + taps.length <= side; y++) {
        float sum = 0;
        for (int k = 0; k < taps.length; k++) {
          sum += taps[k] * line[y + k];
        }
        filtered[y * side + x] = sum;
      }
    }
    return filtered;
  }
}
