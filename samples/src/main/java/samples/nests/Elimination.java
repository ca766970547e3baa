package samples.nests;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Brings a matrix into upper triangular form by Gaussian elimination, without pivoting. */
public final class Elimination implements Job {
  private final double[][] matrix;
  private final double[][] upper;

  public Elimination(Size size) {
    int order = size.pick(12, 380, 1100);
    matrix = new Inputs().dominantMatrix(order);
    upper = new double[order][order];
  }

  @Override
  public Object run() {
    for (int row = 0; row < matrix.length; row++) {
      System.arraycopy(matrix[row], 0, upper[row], 0, matrix.length);
    }
    eliminate(upper);
    return upper;
  }

  private static void eliminate(double[][] a) {
    int n = a.length;
    for (int pivot = 0; pivot < n; pivot++) {
      for (int row = pivot + 1; row < n; row++) {
        double factor = a[row][pivot] / a[pivot][pivot];
        for (int column = pivot; column < n; column++) {
          a[row][column] -= factor * a[pivot][column];
        }
      }
    }
  }
}
