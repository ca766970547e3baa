package dev.loopopt.agent.site;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells from a loop's counters how far a kernel got.
 *
 * @param nested whether an iteration holds loops of its own, inlined ones included
 * @param innermost whether the site is consulted only on entry
 * @param iterator the position of an iterator among the parameters, or -1
 */
public record Progress(List<Counter> counters, boolean nested, boolean innermost, int iterator) {
  /** The iterations of a plain loop that repay a kernel call. */
  private static final double LEAST_PLAIN = 6;

  private static final double LEAST_NESTED = 0.5;

  /** A search may run long once by chance. */
  private static final double AMPLE_PLAIN = 256;

  /**
   * A local that the loop increments.
   *
   * @param parameter its position among the kernel's parameters
   * @param result its position among the kernel's yields
   * @param step one of its increments
   */
  public record Counter(int parameter, int result, int step) {}

  /** The iterations that a call ran, going by the counter that moved furthest. */
  long of(@Nullable Object[] arguments, Object carrier) {
    long furthest = 0;
    for (Counter counter : counters) {
      long after =
          carrier instanceof long[] bits
              ? bits[counter.result]
              : value(((Object[]) carrier)[counter.result]);
      long moved = (after - value(arguments[counter.parameter])) / counter.step;
      furthest = Math.max(furthest, Math.abs(moved));
    }
    return furthest;
  }

  /** Whether a visit that enters the loop can be told from one of a later iteration. */
  boolean showsEntries() {
    return innermost || !counters.isEmpty() || iterator >= 0;
  }

  /** Whether this many iterations are too few for this many calls. */
  boolean isSlight(long iterations, long calls) {
    return !counters.isEmpty() && iterations < calls * (nested ? LEAST_NESTED : LEAST_PLAIN);
  }

  /** Whether these iterations repay so many calls even if all further ones are in vain. */
  boolean isAmple(long iterations, long calls) {
    return iterations >= calls * (nested ? LEAST_NESTED : AMPLE_PLAIN);
  }

  static int value(@Nullable Object counter) {
    return counter instanceof Integer boxed ? boxed : 0;
  }
}
