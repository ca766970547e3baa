package programs;

import java.util.Arrays;

/**
 * Runs loops while other threads swap their indices, rows and fields, and keep the collector busy.
 * It prints "safe" unless a value came from outside an array, or a store went where it must not.
 */
public final class Races {
  private static final int LENGTH = 4096;
  private static final int SIDE = 48;
  private static final int ROUNDS = Integer.getInteger("rounds", 400);

  /** All that the tables hold. */
  private static final int MARK = 0x5A5A5A5A;

  /** The first two reach the next array on the heap, and the others unmapped memory. */
  private static final int[] WILD = {LENGTH + 8, -9, Integer.MAX_VALUE, Integer.MIN_VALUE};

  static volatile Object garbage = "";

  private final int[] before = new int[LENGTH];
  private final int[] table = marked(LENGTH);
  private final int[] after = new int[LENGTH];
  private final int[] indices = new int[LENGTH];
  private final int[] found = marked(LENGTH);
  private final int[] halves = new int[LENGTH];
  private final double[][] ones = new double[SIDE][SIDE];
  private final double[][] product = new double[SIDE][SIDE];
  private int[] source = marked(LENGTH);
  private int count = LENGTH;
  private volatile boolean done;
  private int increments;

  private Races() {
    Arrays.setAll(indices, i -> i * 7 % LENGTH);
    Arrays.stream(ones).forEach(row -> Arrays.fill(row, 1));
  }

  public static void main(String[] args) throws InterruptedException {
    new Races().race();
    System.out.println("safe");
  }

  private void race() throws InterruptedException {
    // The kernels are compiled for undisturbed values.
    round();
    double checksum = Product.checksum(SIDE);
    Thread swapper = new Thread(this::swap);
    swapper.setDaemon(true);
    swapper.start();
    for (int i = 0; i < ROUNDS; i++) {
      round();
      require(Product.checksum(SIDE) == checksum, "a private product changed");
    }
    done = true;
    swapper.join();
    require(halves[1] == -increments, "a lane was written back");
  }

  private void round() {
    attempt(() -> gather(table, indices, found));
    attempt(() -> scatter(table, indices, found));
    attempt(() -> require(sum(table, indices) == (long) MARK * LENGTH, "a wrong sum"));
    attempt(this::copyFields);
    attempt(() -> Product.multiply(SIDE, ones, ones, product));
    storeWherePositive(halves);
    require(Arrays.equals(found, marked(LENGTH)), "a load left its array");
    require(Arrays.equals(before, new int[LENGTH]), "a store fell short of its array");
    require(Arrays.equals(after, new int[LENGTH]), "a store passed its array");
    require(
        Arrays.stream(product).flatMapToDouble(Arrays::stream).allMatch(x -> x == SIDE || x == 0),
        "a load left its row");
  }

  private static void gather(int[] from, int[] at, int[] to) {
    for (int i = 0; i < to.length; i++) {
      to[i] = from[at[i]];
    }
  }

  private static void scatter(int[] to, int[] at, int[] from) {
    for (int i = 0; i < from.length; i++) {
      to[at[i]] = from[i];
    }
  }

  private static long sum(int[] from, int[] at) {
    long sum = 0;
    for (int i = 0; i < at.length; i++) {
      sum += from[at[i]];
    }
    return sum;
  }

  private void copyFields() {
    for (int i = 0; i < count; i++) {
      found[i] = source[i] | MARK;
    }
  }

  /** Only the swapper writes the element that it keeps negative. */
  private static void storeWherePositive(int[] values) {
    for (int i = 0; i < values.length; i++) {
      if (values[i] > 0) {
        values[i] = i;
      }
    }
  }

  private void swap() {
    Arrays.fill(halves, 2, LENGTH, 1);
    int[] whole = source;
    int[] brief = marked(3);
    double[] stub = {1};
    for (int turn = 0; !done; turn = (turn + 1) % (1 << 20)) {
      int at = turn * 61 % LENGTH;
      int index = indices[at];
      double[] row = ones[at % SIDE];
      switch (turn % 8) {
        case 0, 1, 2, 3, 4 -> indices[at] = WILD[turn / 8 % WILD.length];
        case 5 -> ones[at % SIDE] = turn % 16 < 8 ? stub : null;
        case 6 -> source = turn % 16 < 8 ? brief : null;
        default -> count = Integer.MAX_VALUE >> 3;
      }
      // A volatile store keeps HotSpot from dropping the swap.
      garbage = brief;
      indices[at] = index;
      ones[at % SIDE] = row;
      source = whole;
      count = LENGTH;
      halves[1]--;
      increments++;
      garbage = new byte[256];
    }
  }

  /** The source's own exceptions are fine, but none may come from inside a kernel. */
  private static void attempt(Runnable loop) {
    try {
      loop.run();
    } catch (ArrayIndexOutOfBoundsException | NullPointerException e) {
      StackTraceElement[] frames = e.getStackTrace();
      if (frames.length > 0 && !frames[0].getClassName().startsWith("programs.")) {
        throw e;
      }
    }
  }

  private static int[] marked(int length) {
    int[] values = new int[length];
    Arrays.fill(values, MARK);
    return values;
  }

  private static void require(boolean condition, String fault) {
    if (!condition) {
      throw new AssertionError(fault);
    }
  }
}
