package programs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;

/** Loops that threads may share, and some that they must not. */
public final class Crowd {
  private Crowd() {}

  /** Several threads at once, one of them interrupted, and virtual where the JDK has those. */
  public static void main(String[] args) throws Exception {
    int n = 150;
    List<Object> results = new ArrayList<>(List.of(all(n)));
    List<FutureTask<Object>> tasks = new ArrayList<>();
    for (int size : List.of(n, 0, 1, 2, n - 1, n + 33)) {
      FutureTask<Object> task =
          new FutureTask<>(
              () -> {
                if (size == n) {
                  Thread.currentThread().interrupt();
                }
                return all(size) + " " + Thread.interrupted();
              });
      tasks.add(task);
      if (size >= n && Runtime.version().feature() >= 21) {
        Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
      } else {
        new Thread(task).start();
      }
    }
    for (FutureTask<Object> task : tasks) {
      results.add(task.get());
    }
    System.out.println(results + " " + failing(n));
  }

  private static String all(int n) {
    double[] x = new Random(n).doubles(n).toArray();
    double[] y = new double[n];
    triangle(x, y);
    sweeps(x, y);
    recurrence(x, y);
    int[] ints = new Random(n).ints(n).toArray();
    return List.of(Product.checksum(n), Arrays.hashCode(y), reductions(ints), orderedSum(x)) + "";
  }

  private static String failing(int n) {
    double[] y = new double[n / 2];
    try {
      triangle(new Random(n).doubles(n).toArray(), y);
      return "no exception";
    } catch (ArrayIndexOutOfBoundsException thrown) {
      return thrown.getMessage() + Arrays.hashCode(y);
    }
  }

  private static void triangle(double[] x, double[] y) {
    for (int i = 0; i < x.length; i++) {
      double sum = 0;
      for (int j = 0; j <= i; j++) {
        sum += x[j] * x[i - j];
      }
      y[i] = sum;
    }
  }

  /** Only the inner loops are independent. */
  private static void sweeps(double[] x, double[] y) {
    for (int sweep = 0; sweep < 20; sweep++) {
      for (int i = 1; i < x.length - 1; i++) {
        x[i] = (y[i - 1] + y[i + 1]) / 2;
      }
      for (int i = 1; i < x.length - 1; i++) {
        y[i] = (x[i - 1] + x[i + 1]) / 2;
      }
    }
  }

  private static String reductions(int[] a) {
    long sum = 7;
    int most = -5;
    int bits = 1;
    int last = -1;
    for (int i = 0; i < a.length; i++) {
      sum += a[i];
      most = Math.max(most, a[i]);
      bits = (bits ^ a[i]) & 255;
      last = a[i] + i;
    }
    return sum + " " + most + " " + bits + " " + last;
  }

  private static void recurrence(double[] x, double[] y) {
    for (int i = 1; i < x.length; i++) {
      y[i] += y[i - 1] * x[i];
    }
  }

  private static double orderedSum(double[] x) {
    double sum = 0;
    for (double value : x) {
      sum += value;
    }
    return sum;
  }
}
