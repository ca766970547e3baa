package samples.nests;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** QR factorization by the modified Gram-Schmidt process. */
public final class GramSchmidt implements Job {
  private final double[][] input;
  private final int rows;
  private final int columns;
  private final double[][] q;
  private final double[][] r;

  public GramSchmidt(Size size) {
    rows = size.pick(13, 340, 900);
    columns = size.pick(10, 280, 600);
    input = new Inputs().matrix(rows, columns);
    q = new double[rows][columns];
    r = new double[columns][columns];
  }

  @Override
  public Object run() {
    for (int i = 0; i < rows; i++) {
      System.arraycopy(input[i], 0, q[i], 0, columns);
    }
    orthogonalize();
    return new Object[] {q, r};
  }

  private void orthogonalize() {
    for (int k = 0; k < columns; k++) {
      double squares = 0;
      for (int i = 0; i < rows; i++) {
        squares += q[i][k] * q[i][k];
      }
      r[k][k] = Math.sqrt(squares);
      for (int i = 0; i < rows; i++) {
        q[i][k] /= r[k][k];
      }
      for (int j = k + 1; j < columns; j++) {
        r[k][j] = 0;
        for (int i = 0; i < rows; i++) {
          r[k][j] += q[i][k] * q[i][j];
        }
        for (int i = 0; i < rows; i++) {
          q[i][j] -= q[i][k] * r[k][j];
        }
      }
    }
  }
}
