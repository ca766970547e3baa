package samples.scans;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** The least and the greatest of a series of measurements. */
public final class ValueRange implements Job {
  private final double[] series;

  public ValueRange(Size size) {
    series = new Inputs().doubles(size.elements());
  }

  @Override
  public Object run() {
    double least = Double.POSITIVE_INFINITY;
    double greatest = Double.NEGATIVE_INFINITY;
    for (double value : series) {
      if (value < least) {
        least = value;
      }
      if (value > greatest) {
        greatest = value;
      }
    }
    return new double[] {least, greatest};
  }
}
