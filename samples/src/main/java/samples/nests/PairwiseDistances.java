package samples.nests;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** The Euclidean distance from each of one set of points to each of another. */
public final class PairwiseDistances implements Job {
  private final double[][] queries;
  private final double[][] points;
  private final double[][] distances;

  public PairwiseDistances(Size size) {
    int dimensions = size.pick(5, 40, 96);
    Inputs inputs = new Inputs();
    queries = inputs.matrix(size.pick(9, 400, 1500), dimensions);
    points = inputs.matrix(size.pick(13, 600, 2500), dimensions);
    distances = new double[queries.length][points.length];
  }

  @Override
  public Object run() {
    for (int i = 0; i < queries.length; i++) {
      for (int j = 0; j < points.length; j++) {
        distances[i][j] = distance(queries[i], points[j]);
      }
    }
    return distances;
  }

  private static double distance(double[] p, double[] q) {
    double squares = 0;
    for (int d = 0; d < p.length; d++) {
      double gap = p[d] - q[d];
      squares += gap * gap;
    }
    return Math.sqrt(squares);
  }
}
