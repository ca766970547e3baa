package samples.nests;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** Back substitution for many right-hand sides, one column at a time. */
public final class TriangularSolve implements Job {
  private final double[][] upper;
  private final double[][] rightSides;
  private final double[][] solution;

  public TriangularSolve(Size size) {
    int order = size.pick(12, 380, 900);
    int sides = size.pick(9, 300, 700);
    Inputs inputs = new Inputs();
    upper = inputs.dominantMatrix(order);
    rightSides = inputs.matrix(order, sides);
    solution = new double[order][sides];
  }

  @Override
  public Object run() {
    int n = upper.length;
    for (int col = 0; col < rightSides[0].length; col++) {
      for (int row = n - 1; row >= 0; row--) {
        double rest = rightSides[row][col];
        for (int k = row + 1; k < n; k++) {
          rest -= upper[row][k] * solution[k][col];
        }
        solution[row][col] = rest / upper[row][row];
      }
    }
    return solution;
  }
}
