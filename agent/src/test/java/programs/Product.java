package programs;

/** A nest that any back end speeds up. It uses nothing that class-file version 45 lacks. */
public final class Product implements Runnable {
  static final int SIDE = 120;

  public static void main(String[] args) {
    System.out.println(checksum(SIDE));
  }

  @Override
  public void run() {
    if (Double.isNaN(checksum(SIDE))) {
      throw new AssertionError();
    }
  }

  static double checksum(int n) {
    double[][] a = new double[n][n];
    for (int i = 0; i < n * n; i++) {
      a[i / n][i % n] = 1.0 / (i + 1);
    }
    double[][] c = new double[n][n];
    multiply(n, a, a, c);
    return java.util.Arrays.deepHashCode(c);
  }

  static void multiply(int n, double[][] a, double[][] b, double[][] c) {
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++) {
        double sum = 0;
        for (int k = 0; k < n; k++) {
          sum += a[i][k] * b[k][j];
        }
        c[i][j] = sum;
      }
    }
  }
}
