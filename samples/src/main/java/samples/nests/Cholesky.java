package samples.nests;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Factors a positive definite matrix, given by its lower triangle, row by row. */
public final class Cholesky implements Job {
  private final double[][] matrix;
  private final double[][] lower;

  public Cholesky(Size size) {
    int order = size.pick(12, 420, 1100);
    matrix = new Inputs().dominantMatrix(order);
    lower = new double[order][order];
  }

  @Override
  public Object run() {
    factor(matrix, lower);
    return lower;
  }

  private static void factor(double[][] a, double[][] l) {
    for (int i = 0; i < a.length; i++) {
      for (int j = 0; j <= i; j++) {
        double sum = 0.0;
        for (int k = 0; k < j; k++) {
          sum += l[i][k] * l[j][k];
        }
        if (i == j) {
          l[i][i] = Math.sqrt(a[i][i] - sum);
        } else {
          l[i][j] = (a[i][j] - sum) / l[j][j];
        }
      }
    }
  }
}
