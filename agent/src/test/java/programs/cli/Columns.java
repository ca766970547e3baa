package programs.cli;

/** One nest that gains at build time, and one loop that cannot. */
public final class Columns {
  private Columns() {}

  public static void main(String[] args) {
    int n = 200;
    double[][] grid = new double[n][n];
    for (double[] row : grid) {
      java.util.Arrays.setAll(row, column -> 1.0 / (column + 1));
    }
    System.out.println(java.util.Arrays.hashCode(sums(grid, n)));
  }

  static double[] sums(double[][] grid, int n) {
    double[] sums = new double[n];
    for (int column = 0; column < n; column++) {
      for (int row = 0; row < n; row++) {
        sums[column] += grid[row][column];
      }
    }
    return sums;
  }
}
