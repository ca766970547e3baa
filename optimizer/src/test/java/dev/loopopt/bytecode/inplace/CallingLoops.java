package dev.loopopt.bytecode.inplace;

import java.util.List;

/** Loops with calls. Each public method logs what it does, and fails on the value 13. */
public final class CallingLoops {
  private CallingLoops() {}

  private static int note(List<Object> log, int value) {
    if (value == 13) {
      throw new IllegalStateException("thirteen");
    }
    log.add(value);
    return value;
  }

  public static int counted(List<Object> log, int[][] rows, int n, boolean flag) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
      sum += note(log, i + n * n);
      if (flag) {
        rows[i][0] = sum;
      }
    }
    return sum;
  }

  public static long constant(List<Object> log, int[][] rows, int n, boolean flag) {
    long sum = 0;
    for (int i = 0; i < 9; i++) {
      sum = sum * 3 + note(log, i - n) + (flag ? (long) (n * 0.5) : rows.length);
    }
    return sum;
  }

  public static int exits(List<Object> log, int[][] rows, int n, boolean flag) {
    int i = rows.length;
    while (--i >= 0) {
      int[] row = rows[i];
      if (row[0] == n * 2) {
        return -note(log, i);
      } else if (flag && row[0] == 3) {
        break;
      } else if (row[0] < 0) {
        continue;
      }
      note(log, row[0]++);
    }
    return i;
  }

  public static Object handlers(List<Object> log, int[][] rows, int n, boolean flag) {
    int i = 0;
    StringBuilder last = new StringBuilder();
    try {
      synchronized (log) {
        do {
          note(log, i);
          last = new StringBuilder(flag ? 4 : n - 1).append(rows[i].length / (n - i));
          i += 2;
        } while (i <= n);
      }
    } catch (ArithmeticException | IndexOutOfBoundsException e) {
      log.add(e.getMessage());
    } finally {
      log.add(i);
    }
    return last;
  }

  public static int messages(List<Object> log, int[][] rows, int n, boolean flag) {
    int[] first = rows[0];
    for (int i = 0; i < 4; i++) {
      note(log, rows[n & 3][i & 1]);
      note(log, (flag ? first : rows[i]).length);
      note(log, rows[flag ? 1 : 2].length);
    }
    return n;
  }

  public static int nested(List<Object> log, int[][] rows, int n, boolean flag) {
    int at = 0;
    outer:
    for (int[] row : rows) {
      for (int value : row) {
        switch (value % 4) {
          case 0 -> note(log, at++ + (n << 1));
          case 1 -> at += flag ? 1 : 2;
          case 2 -> {
            continue outer;
          }
          default -> note(log, value);
        }
      }
      for (int k = n; k > 0; k -= 3) {
        note(log, k);
      }
    }
    return at;
  }

  public static int wraps(List<Object> log, int[][] rows, int n, boolean flag) {
    int i = Integer.MAX_VALUE - n;
    for (; i > n - 5; i++) {
      if (flag) {
        log.add(i);
      }
    }
    return i;
  }

  public static int writesParameter(List<Object> log, int[][] rows, int n, boolean flag) {
    while (true) {
      if (note(log, rows[n++].length) > 1 && flag) {
        return n * n;
      }
    }
  }
}
