package dev.loopopt;

import java.io.Serializable;

/** A class to rewrite at build time. It declares no {@code serialVersionUID} on purpose. */
@SuppressWarnings("serial")
public final class Numerics implements Serializable {
  private final double[][] weights;
  private final int size;

  private Numerics(double[][] weights, int size) {
    this.weights = weights;
    this.size = size;
  }

  public static void multiply(double[][] a, double[][] b, double[][] c, int n) {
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

  public static void sweep(double[][] a, double[][] b, double[][] c, int n) {
    eliminate(c, n / 5, n);
  }

  /** The nest can be reordered only because {@code j} starts above {@code pivot}. */
  private static void eliminate(double[][] c, int pivot, int n) {
    for (int j = pivot + 1; j < n; j++) {
      for (int i = 0; i < n; i++) {
        c[i][j] -= 0.5 * c[i][pivot];
      }
    }
  }

  public static void addColumns(double[][] a, double[][] b, double[][] c, int n) {
    new Numerics(a, n).addTo(c);
  }

  private void addTo(double[][] target) {
    for (int j = 0; j < size; j++) {
      for (int i = 0; i < size; i++) {
        target[i][j] += weight(i, j);
      }
    }
  }

  private double weight(int row, int column) {
    return weights[row][column];
  }
}
