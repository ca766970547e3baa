package dev.loopopt.ir;

import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.function.Supplier;

/**
 * Bounds the work of planning one nest. The primitives that every pass is built from pay into it.
 * It counts steps and not time, so that equal input gives equal output on any machine.
 */
public final class Budget {
  /** Some tens of seconds for a cold JVM. An ordinary nest takes a fiftieth of it. */
  public static final long STEPS = 6_000_000;

  private static final ThreadLocal<Budget> CURRENT = ThreadLocal.withInitial(Budget::new);

  private long left = Long.MAX_VALUE;

  private Budget() {}

  /** Does the work on this thread with a fresh budget. Outside such work there is no limit. */
  public static <T> T limit(Supplier<T> work) {
    Budget budget = CURRENT.get();
    budget.left = STEPS;
    try {
      return work.get();
    } finally {
      budget.left = Long.MAX_VALUE;
    }
  }

  /** Declines the nest once the budget is used up. */
  public static void spend(int steps) {
    Budget budget = CURRENT.get();
    budget.left -= steps;
    if (budget.left < 0) {
      throw new Declined(Cause.LIMIT, "a nest that takes too long to plan", 0);
    }
  }

  /** The steps taken so far, by which a search knows when to settle for what it has. */
  public static long spent() {
    return Math.max(0, STEPS - CURRENT.get().left);
  }
}
