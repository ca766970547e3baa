package samples.programs;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Solves the normal equations of a least-squares problem by conjugate gradients. */
public final class ConjugateGradient implements Job {
  private static final int ITERATIONS = 12;

  private final double[][] a;
  private final double[] b;

  public ConjugateGradient(Size size) {
    int n = size.pick(12, 350, 2000);
    Inputs inputs = new Inputs();
    a = inputs.matrix(n + n / 4, n);
    b = inputs.doubles(a.length);
  }

  @Override
  public Object run() {
    double[] x = new double[a[0].length];
    double[] residual = timesTransposed(b);
    double[] direction = residual.clone();
    double norm = dot(residual, residual);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
      double[] image = timesTransposed(times(direction));
      double step = norm / dot(direction, image);
      for (int i = 0; i < x.length; i++) {
        x[i] += step * direction[i];
        residual[i] -= step * image[i];
      }
      double previous = norm;
      norm = dot(residual, residual);
      for (int i = 0; i < x.length; i++) {
        direction[i] = residual[i] + norm / previous * direction[i];
      }
    }
    return x;
  }

  private double[] times(double[] v) {
    double[] product = new double[a.length];
    for (int row = 0; row < a.length; row++) {
      product[row] = dot(a[row], v);
    }
    return product;
  }

  private double[] timesTransposed(double[] v) {
    double[] product = new double[a[0].length];
    for (int column = 0; column < product.length; column++) {
      double total = 0;
      for (int row = 0; row < a.length; row++) {
        total += a[row][column] * v[row];
      }
      product[column] = total;
    }
    return product;
  }

  private static double dot(double[] u, double[] v) {
    double total = 0;
    for (int i = 0; i < u.length; i++) {
      total += u[i] * v[i];
    }
    return total;
  }
}
