package samples.nests;

import java.util.Arrays;
import samples.Inputs;
import samples.Job;
import samples.Size;

/** The product of three rectangular matrices, as two nests in one method. */
public final class ChainedProduct implements Job {
  private final float[][] a;
  private final float[][] b;
  private final float[][] c;

  public ChainedProduct(Size size) {
    int n = size.pick(10, 260, 700);
    Inputs inputs = new Inputs();
    a = matrix(inputs, n, n + n / 5);
    b = matrix(inputs, n + n / 5, n - n / 7);
    c = matrix(inputs, n - n / 7, n + 3);
  }

  private static float[][] matrix(Inputs inputs, int rows, int columns) {
    float[][] matrix = new float[rows][];
    Arrays.setAll(matrix, row -> inputs.floats(columns));
    return matrix;
  }

  @Override
  public Object run() {
    float[][] ab = new float[a.length][b[0].length];
    for (int i = 0; i < ab.length; ++i) {
      for (int j = 0; j < ab[i].length; ++j) {
        for (int k = 0; k < b.length; ++k) {
          ab[i][j] += a[i][k] * b[k][j];
        }
      }
    }
    float[][] abc = new float[a.length][c[0].length];
    for (int i = 0; i < abc.length; ++i) {
      float[] left = ab[i];
      float[] result = abc[i];
      for (int j = 0; j < result.length; ++j) {
        float entry = 0;
        for (int k = 0; k < left.length; ++k) {
          entry += left[k] * c[k][j];
        }
        result[j] = entry;
      }
    }
    return abc;
  }
}
