import java.io.Serializable;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;

/** Calls of every kind. */
public class Callers {
  static final double SCALE = Double.parseDouble("2.5");
  static double[] values = {1, -4, 9, 16};
  private static int secret = 3;

  interface Matrix {
    double get(int row, int column);

    default double diagonal(int i) {
      return get(i, i);
    }
  }

  static class Dense implements Matrix {
    final double[] cells = values;

    public double get(int row, int column) {
      return cells[index(row, column)];
    }

    private int index(int row, int column) {
      if (row < 0 || row >= 2 || column < 0 || column >= 2) {
        throw new IndexOutOfBoundsException(row + ", " + column);
      }
      return row * 2 + column;
    }
  }

  static class Scaled extends Dense {
    @Override
    public double get(int row, int column) {
      return super.get(row, column) * SCALE + cells[0] + secret++;
    }
  }

  interface Step extends Serializable {
    double apply(double x);
  }

  interface Mapper<T> extends Function<T, T>, Serializable {}

  public static double throughInterface() {
    Matrix matrix = new Dense();
    double sum = 0;
    for (int i = 0; i < 2; i++) {
      for (int j = 0; j < 2; j++) sum += matrix.get(i, j) * matrix.diagonal(j);
    }
    return sum;
  }

  public static void throwsInsideCallee() {
    Matrix matrix = new Scaled();
    for (int i = 0; ; i++) values[i] = matrix.diagonal(i);
  }

  public static double coldOtherReceiver() {
    Matrix[] matrices = {new Dense(), new Dense(), new Scaled(), new Dense()};
    double sum = 0;
    for (Matrix matrix : matrices) sum += matrix.get(1, 0);
    return sum;
  }

  static int indexOf(double[] array, double wanted) {
    require(Objects.requireNonNull(array, "array").length > 0, "empty: %s", array.length);
    for (int i = 0; i < array.length; i++) {
      if (array[i] == wanted) return i;
    }
    return -1;
  }

  static void require(boolean condition, String format, Object argument) {
    if (!condition) throw new IllegalArgumentException(String.format(format, argument));
  }

  public static int calleeWithLoop() {
    double[] haystack = {3, 1, 4};
    int sum = 0;
    for (int i = 0; i < 5; i++) sum = sum * 5 + indexOf(haystack, i);
    return sum;
  }

  public static void lambdas() {
    double offset = values[1];
    Step shift = x -> x + offset, shrink = x -> x / offset, root = Math::cbrt, size = Math::abs;
    Mapper<Double> boxed = x -> x * x;
    for (int i = 0; i < 4; i++)
      values[i] = size.apply(shrink.apply(shift.apply(boxed.apply(values[i]))));
  }

  static double sum(int count, IntToDoubleFunction term) {
    double sum = 0;
    for (int i = 0; i < count; i++) sum += term.applyAsDouble(i);
    return sum;
  }

  public static void lambdasMadeInside() {
    for (int i = 0; i < 4; i++) {
      int power = i;
      values[i] = sum(3, k -> k << power) + sum(4, Math::sqrt);
    }
  }
}
