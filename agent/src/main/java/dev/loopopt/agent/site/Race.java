package dev.loopopt.agent.site;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;

/**
 * Times a kernel against the original loop. No code of loopopt's runs where the original ends, so
 * the two take turns, and the one under which the program enters the loop more often is faster.
 */
final class Race {
  /** How the race stands. */
  enum Result {
    RUNNING,
    KERNEL_STAYS,
    KERNEL_LOSES
  }

  private static final long TURN_NANOS = 40_000_000;
  private static final long LIMIT_NANOS = 3_000_000_000L;
  private static final int ENTRIES_PER_TURN = 16;

  /** Turns that let HotSpot compile the method again, now with both paths. */
  private static final int WARM_UP_TURNS = 4;

  /** The kernel must lose this many pairs of turns in a row, each by this factor. */
  private static final int LOSSES = 5;

  private static final double MARGIN = 1.07;

  private static final MethodHandle VISIT =
      Dispatch.find(Race.class, "visit", MethodType.methodType(boolean.class, int.class));

  private static final MethodHandle VISIT_WITH =
      Dispatch.find(Race.class, "visitWith", MethodType.methodType(boolean.class, Object.class));

  private final Progress progress;
  private final long start;
  private final int direction;
  private volatile boolean kernelsTurn = true;
  private int entries;
  private int lastCounter;
  private int turn;
  private long turnStart;
  private double kernelRate;

  /** Starts with the kernel's turn. */
  Race(Progress progress, long now) {
    this.progress = progress;
    direction =
        progress.counters().isEmpty() ? 0 : Integer.signum(progress.counters().get(0).step());
    start = now;
    turnStart = now;
  }

  /** Counts a visit and tells whose turn it is. It takes the first of the site's parameters. */
  MethodHandle referee(List<Class<?>> parameters) {
    if (progress.innermost()) {
      return MethodHandles.insertArguments(VISIT, 0, this, 0);
    }
    boolean counted = !progress.counters().isEmpty();
    int position = counted ? progress.counters().get(0).parameter() : progress.iterator();
    MethodHandle visit =
        (counted ? VISIT : VISIT_WITH)
            .bindTo(this)
            .asType(MethodType.methodType(boolean.class, parameters.get(position)));
    return MethodHandles.dropArguments(visit, 0, parameters.subList(0, position));
  }

  boolean visit(int counter) {
    if (progress.innermost() || Integer.compare(counter, lastCounter) != direction) {
      entries++;
    }
    lastCounter = counter;
    return kernelsTurn;
  }

  /** Each entry to a loop without a counter brings a new iterator. */
  boolean visitWith(Object iterator) {
    return visit(System.identityHashCode(iterator));
  }

  /** Ends the turn if it has lasted long enough. */
  Result advance(long now) {
    if (now - start > LIMIT_NANOS) {
      return Result.KERNEL_STAYS;
    } else if (now - turnStart < TURN_NANOS || entries < ENTRIES_PER_TURN) {
      return Result.RUNNING;
    }
    double rate = (double) entries / (now - turnStart);
    entries = 0;
    turnStart = now;
    turn++;
    boolean wasKernels = turn % 2 == 1;
    kernelsTurn = !wasKernels;
    if (wasKernels) {
      kernelRate = rate;
    } else if (turn > WARM_UP_TURNS && rate < kernelRate * MARGIN) {
      return Result.KERNEL_STAYS;
    }
    return turn == WARM_UP_TURNS + 2 * LOSSES ? Result.KERNEL_LOSES : Result.RUNNING;
  }
}
