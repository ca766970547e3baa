package samples.nests;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Picks each pixel's class from the planes of scores that a segmentation network gives. */
public final class Labels implements Job {
  private final int classes;
  private final float[] scores;
  private final int[] labels;

  public Labels(Size size) {
    classes = size.pick(4, 21, 21);
    labels = new int[size.pick(16, 64 * 64, 700 * 700)];
    scores = new Inputs().floats(classes * labels.length);
  }

  @Override
  public Object run() {
    int pixels = labels.length;
    for (int p = 0; p < pixels; p++) {
      int best = 0;
      for (int c = 1; c < classes; c++) {
        if (scores[c * pixels + p] > scores[best * pixels + p]) {
          best = c;
        }
      }
      labels[p] = best;
    }
    return labels;
  }
}
