package samples.programs;

import samples.Inputs;
import samples.Job;
import samples.Size;

/** A loop for each classical transformation, in a method that is named after it. */
public final class Textbook implements Job {
  private static final int ROW = 7;

  private final int[] a;
  private final int[] b;
  private final int[] c;

  public Textbook(Size size) {
    a = new Inputs().ints(size.elements(), 1, 1000);
    b = new int[a.length];
    c = new int[a.length];
  }

  @Override
  public Object run() {
    int n = a.length;
    fuse(a, b, c, n / 20, 20);
    unswitch(a, b, n % 2 == 0);
    peel(a, c);
    coalesce(b, c, n / 20, 20);
    eliminateInductions(c, 3);
    intrinsics(c, b);
    return new Object[] {
      closedForm(n),
      evaluate(a),
      tailRecursion(1000, 1),
      rotate(a),
      strided(a, n / ROW),
      divideByMultiplying(b, a[0]),
      sum(c, 1),
      b,
      c
    };
  }

  private static void fuse(int[] a, int[] b, int[] c, int rounds, int n) {
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < n; i++) {
        b[round * n + i] = a[round * n + i] + round;
      }
      for (int i = 0; i < n; i++) {
        c[round * n + i] = b[round * n + i] * 3;
      }
    }
  }

  private static void unswitch(int[] a, int[] b, boolean adds) {
    for (int i = 0; i < a.length; i++) {
      b[i] = adds ? a[i] + i : a[i] ^ i;
    }
  }

  private static void peel(int[] a, int[] c) {
    int previous = a.length - 1;
    for (int i = 0; i < a.length; i++) {
      c[i] = a[i] - a[previous];
      previous = i;
    }
  }

  private static void coalesce(int[] b, int[] c, int height, int width) {
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        c[y * width + x] += b[y * width + x];
      }
    }
  }

  private static void eliminateInductions(int[] c, int step) {
    int ramp = 0;
    for (int i = 0; i < c.length; i++) {
      ramp += step;
      c[i] ^= ramp;
    }
  }

  private static void intrinsics(int[] from, int[] to) {
    for (int i = 1; i < from.length; i++) {
      to[i - 1] = from[i];
    }
  }

  private static long closedForm(int n) {
    long squares = 0;
    for (int i = 0; i < n; i++) {
      squares += (long) i * i;
    }
    return squares;
  }

  private static int evaluate(int[] a) {
    int total = 0;
    for (int value : a) {
      int factorial = 1;
      for (int k = 2; k <= 12; k++) {
        factorial *= k;
      }
      total += value ^ factorial;
    }
    return total;
  }

  private static long tailRecursion(int n, long product) {
    return n == 0 ? product : tailRecursion(n - 1, product * (2L * n + 1));
  }

  private static int rotate(int[] a) {
    int steps = 0;
    for (int value : a) {
      int rest = value;
      while (true) {
        steps += a[rest & 15];
        if (rest == 0) {
          break;
        }
        steps ^= a[steps & 15];
        rest >>>= 1;
      }
    }
    return steps;
  }

  /** For {@code scale-index} and {@code strength-reduce}. */
  private static int strided(int[] a, int n) {
    int total = 0;
    for (int i = 0; i < n; i++) {
      total += a[ROW * i];
    }
    return total;
  }

  private static int divideByMultiplying(int[] b, int divisor) {
    int total = 0;
    for (int value : b) {
      total += value / divisor;
    }
    return total;
  }

  /** For the passes that only reshape a loop. */
  private static int sum(int[] c, int from) {
    int total = 0;
    for (int i = from; i < c.length; i++) {
      total += c[i];
    }
    return total;
  }
}
