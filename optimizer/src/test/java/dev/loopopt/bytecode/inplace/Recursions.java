package dev.loopopt.bytecode.inplace;

/** Recursive methods for {@link TailRecursionTest}. Those that it calls take one {@code int}. */
@SuppressWarnings({"InfiniteRecursion", "UnusedMethod", "MethodCanBeStatic"})
public class Recursions {
  public static long product(int n) {
    return productOf(n, 1, 0.5);
  }

  public static int collatz(int n) {
    return steps(n + 1, 0);
  }

  static int endless(int n) {
    return endless(n + 1);
  }

  public static int notLast(int n) {
    return n <= 0 ? 0 : 1 + notLast(n - 1);
  }

  public static int divides(int n) {
    return n < -5 ? 100 / (n + 6) : divides(n - 2);
  }

  public static int guarded(int n) {
    try {
      return n == 0 ? 1 / n : guarded(n - 1);
    } catch (ArithmeticException e) {
      return n;
    }
  }

  public static synchronized int locked(int n) {
    return n <= 0 ? 7 : locked(n - 1);
  }

  public static int onObjects(int n) {
    Recursions object = new Recursions();
    int[] values = new int[n];
    object.fill(values, 0);
    return object.own(n)
        + object.open(n)
        + object.other(object, n)
        + java.util.Arrays.hashCode(values);
  }

  private static long productOf(int n, long result, double half) {
    if (n == 0) {
      return result + (long) half;
    }
    long odd = n | 1;
    return productOf(n - 1, result * odd, half + 1);
  }

  private static int steps(long n, int count) {
    while (n % 2 == 0) {
      n /= 2;
    }
    return n == 1 ? count : n % 4 == 1 ? steps(3 * n + 1, count + 1) : steps(n + 1, count + 2);
  }

  private void fill(int[] values, int at) {
    if (at < values.length) {
      values[at] = at * at;
      fill(values, at + 1);
    }
  }

  private int own(int n) {
    return n == 0 ? 3 : own(n / 2);
  }

  int open(int n) {
    return n == 0 ? 4 : open(n / 2);
  }

  private int other(Recursions next, int n) {
    return n == 0 ? 5 : next.other(this, n / 2);
  }
}
