/** Shapes of control flow, and the checks that the JVM makes. */
public class Flows {
  static int[] data = {5, -3, 8, 0, 12, -7, 8, 1};
  static int[] out = new int[8];
  static double[][] grid = {{1, 2, 3}, {4, 5, 6}, {7, 8, 10}};

  int total;
  long[] counts = new long[3];

  public static Object product() {
    double[][] a = grid, c = new double[3][3];
    int n = 3;
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++) {
        double sum = 0;
        for (int k = 0; k < n; k++) sum += a[i][k] * a[k][j];
        c[i][j] = sum;
      }
    }
    return c;
  }

  public static void shortCircuits() {
    for (int i = 0; i < 8; i++) {
      if ((i > 1 && i < 5) || i == 7) out[i] = data[i];
      else out[i] = -1;
    }
  }

  public static int doWhile() {
    int i = 0, sum = 0;
    do {
      out[i] = sum += data[i];
    } while (++i < 8);
    return sum;
  }

  public static int searchesWithLabels() {
    int found = 0;
    rows:
    for (double[] row : grid) {
      for (double cell : row) {
        if (cell == 5) continue rows;
        if (cell > 7) break rows;
        found++;
      }
      found += 10;
    }
    return found;
  }

  public static int switches() {
    int state = 0;
    for (int value : data) {
      switch (value) {
        case 0:
          continue;
        case 8:
        case 1000:
          state *= 3;
        case 5:
          state++;
          break;
        default:
          state -= value;
      }
      state ^= 64;
    }
    return state;
  }

  public static Object swapsBuffers() {
    int[] previous = {1, 0, 0, 0}, current = new int[4], best = null;
    for (int round = 0; round < 5; round++) {
      for (int i = 1; i < 4; i++) current[i] = previous[i] + previous[i - 1];
      int[] swap = previous;
      previous = current;
      current = swap;
      if (round == 2) best = swap;
    }
    return new Object[] {previous, current, best};
  }

  public static int mergesReferences() {
    Object[] things = {data, "text", null, grid};
    int[] fallback = {1};
    int sum = 0;
    for (Object thing : things) {
      Object chosen = thing instanceof int[] ? thing : fallback;
      Object[] rows = thing == null ? things : grid;
      sum += ((int[]) chosen).length + rows.length;
    }
    return sum;
  }

  public static Object fields() {
    Flows flows = new Flows();
    for (int value : data) {
      flows.total += value;
      flows.counts[value & 1]++;
    }
    return flows;
  }

  public static int handlerSeesLocals() {
    int last = -1, i = 0;
    try {
      while (true) {
        last = i * 2;
        out[i++] = last;
      }
    } catch (ArrayIndexOutOfBoundsException e) {
      return last * 100 + i;
    }
  }

  public static void dividesByZero() {
    for (int i = 0; i < 8; i++) out[i] = 100 / data[i];
  }

  public static void nullRow() {
    int[][] rows = {data, data, null};
    for (int i = 0; i < 3; i++) out[i] = rows[i].length;
  }

  public static void badCast() {
    Object[] things = {data, null, "text"};
    for (int i = 0; i < 3; i++) out[i] = (int[]) things[i] == null ? 1 : 2;
  }

  public static String coldLogging() {
    StringBuilder log = new StringBuilder();
    for (int i = 0; i < 8; i++) {
      if (data[i] == 0) log.append(i);
      out[i] = data[i] * 2;
    }
    return log.toString();
  }

  public static Object coldGrowth() {
    int[] kept = new int[2];
    int count = 0;
    for (int value : data) {
      if (count == kept.length) kept = java.util.Arrays.copyOf(kept, count * 2);
      kept[count++] = value;
    }
    return kept;
  }
}
