package programs;

/** A loop for a debugger to stop in. */
public final class Stepped {
  public static final int ITERATIONS = 40;

  private Stepped() {}

  public static void main(String[] args) {
    double[] values = new double[ITERATIONS];
    for (int i = 0; i < values.length; i++) {
      values[i] = values[i] * 0.5 + i;
    }
  }
}
