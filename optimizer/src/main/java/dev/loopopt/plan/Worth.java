package dev.loopopt.plan;

import dev.loopopt.ir.Op;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;

/**
 * Whether a kernel pays, and from which size.
 *
 * @param original the estimated cycles of one run as HotSpot has it
 * @param scheduled those of the best schedule
 * @param overhead those of the call and the guards
 * @param size the product of the trip counts, as the {@link Gate} measures it
 */
record Worth(double original, double scheduled, double overhead, double size, boolean isNest) {
  /** The estimated gain below which a kernel is not worth the risk of a wrong estimate. */
  private static final double MIN_GAIN = 1.25;

  /** The estimate of a single scalar loop is often too high, since HotSpot unrolls it. */
  private static final double MIN_GAIN_OF_LOOP = 1.5;

  /** In a brief run, the entries and remainders of loops outweigh what the estimates know. */
  private static final double MIN_GAIN_WHEN_BRIEF = 2.2;

  private static final double BRIEF_CYCLES = 8000;

  /** A gain that is as good as none, and no loss. */
  private static final double EVEN = 0.9;

  /** Nests below this size are not planned. */
  static final double MIN_SIZE = 32;

  /** Below these sizes a nest, or a single loop, may yet gain when it is larger. */
  private static final double SMALL_NEST = 4096;

  private static final double SMALL_LOOP = 256;

  /** How much larger it must be then. Each new attempt has HotSpot compile the method again. */
  private static final double GROWTH = 6;

  private static final double GROWTH_WHEN_CLOSE = 2;

  double gain() {
    return original / (scheduled + overhead);
  }

  boolean gainsWithoutGuards() {
    return original >= MIN_GAIN * scheduled;
  }

  boolean isClear() {
    return gain()
        >= (original < BRIEF_CYCLES ? MIN_GAIN_WHEN_BRIEF : isNest ? MIN_GAIN : MIN_GAIN_OF_LOOP);
  }

  /** Whether only a race against the original loop, which the agent holds, can tell. */
  boolean deservesRace(Prelude prelude) {
    return !isNest && size >= SMALL_LOOP && gain() > EVEN && dispatches(prelude);
  }

  /** Whether a larger run may gain: this one is small, or only the guards eat its gain. */
  boolean mayGrow() {
    return isSmall() || (isNest && gainsWithoutGuards());
  }

  boolean isSmall() {
    return size < (isNest ? SMALL_NEST : SMALL_LOOP);
  }

  /** The size at which to plan again. */
  double nextSize() {
    return (isSmall() ? GROWTH : GROWTH_WHEN_CLOSE) * size;
  }

  /** The size below which the kernel is not called. */
  double leastSize() {
    double breakEven = size * 2 * overhead / Math.max(original - scheduled, 1);
    return Math.max(MIN_SIZE, Math.min(breakEven, size / 2));
  }

  /** As {@link #leastSize}, for a single loop's kernel that no agent will time. */
  double leastUnwatchedSize() {
    return Math.max(leastSize(), size / 8);
  }

  /**
   * Whether the loop calls one of the application's classes behind a guard. If it meets others too,
   * HotSpot makes a real call in each iteration, which no estimate can know.
   */
  private static boolean dispatches(Prelude prelude) {
    for (Stmt statement : prelude.statements()) {
      if (statement instanceof Stmt.Check check
          && check.condition().is(Op.HAS_CLASS)
          && check.condition().arg(1).type() instanceof Type.Instance type) {
        Class<?> receiver = type.loaded();
        if (receiver != null && receiver.getClassLoader() != null) {
          return true;
        }
      }
    }
    return false;
  }
}
