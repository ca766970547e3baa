import java.nio.ByteBuffer;

/** Loops that no kernel can run. */
public class Refusals {
  static volatile boolean cancelled;
  static int[][] rows = new int[3][1];
  static int sum;

  static class Lazy {
    static int value = ++sum;
  }

  static class Unloaded {
    static int get() {
      return 1;
    }
  }

  static class Other {
    static int value;

    static int twice(int x) {
      return 2 * x;
    }
  }

  static synchronized int locked() {
    return 1;
  }

  static int depth(int n) {
    return 1 + depth(n - 1);
  }

  public static void prints() {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < 3; i++) text.append(i);
  }

  public static void innerPrints() {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < 3; i++) {
      for (int j = 0; j < i; j++) text.append(j);
    }
  }

  public static void allocates() {
    for (int i = 0; i < 3; i++) sum += new int[i].length;
  }

  public static void readsVolatile() {
    for (int i = 0; i < 3 && !cancelled; i++) sum++;
  }

  public static void storesRow() {
    for (int i = 1; i < 3; i++) rows[i] = rows[i - 1];
  }

  public static void catches() {
    for (int i = 0; i < 3; i++) {
      try {
        sum += 6 / i;
      } catch (ArithmeticException e) {
        sum++;
      }
    }
  }

  public static void locks() {
    for (int i = 0; i < 3; i++) {
      synchronized (rows) {
        sum++;
      }
    }
  }

  public static void callsLocked() {
    for (int i = 0; i < 3; i++) sum += locked();
  }

  public static void recurses() {
    for (int i = 0; i < sum; i++) sum += depth(i);
  }

  public static void readsLazy() {
    Object loaded = Lazy.class;
    for (int i = 0; i < 3; i++) sum = sum * 2 + 5 + Lazy.value;
  }

  public static void callsUnloaded() {
    for (int i = 0; i < 3; i++) sum += Unloaded.get();
  }

  public static void strictFunction() {
    for (int i = 0; i < 3; i++) sum += StrictMath.exp(i);
  }

  public static void directBuffer() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(3);
    for (int i = 0; i < 3; i++) sum += buffer.get(i);
  }

  public static Object keepsBox() {
    Integer last = null;
    for (int i = 0; i < 3; i++) last = i;
    return last;
  }

  public static void callsOther() {
    for (int i = 0; i < 3; i++) sum += Other.twice(i);
  }

  public static void readsOther() {
    for (int i = 0; i < 3; i++) sum += Other.value;
  }
}
