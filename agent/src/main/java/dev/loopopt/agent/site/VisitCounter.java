package dev.loopopt.agent.site;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;

/** Stands in a cold site's switch until enough visits have come. Threads race on the count. */
final class VisitCounter {
  private static final int MANY = 4096;
  private static final int SEVERAL = 8;

  /** A loop that is entered several times within this span is part of what the program does now. */
  private static final long RECENT_NANOS = 2_000_000_000L;

  private static final MethodHandle VISIT =
      Dispatch.find(VisitCounter.class, "visit", MethodType.methodType(boolean.class));

  private final Site site;
  private final boolean once;
  private final long start = System.nanoTime();
  private int visits;

  private VisitCounter(Site site, boolean once) {
    this.site = site;
    this.once = once;
  }

  /** Opens the site at its first visit. */
  static MethodHandle once(Site site) {
    return VISIT.bindTo(new VisitCounter(site, true));
  }

  static MethodHandle untilHot(Site site) {
    return VISIT.bindTo(new VisitCounter(site, false));
  }

  /** Returns whether the site is open. */
  boolean visit() {
    try {
      if (once) {
        return site.visitedFirst();
      } else if (++visits >= MANY
          || (visits == SEVERAL && System.nanoTime() - start < RECENT_NANOS)) {
        // The count goes on while an outer loop is being compiled.
        visits = 0;
        site.visitedOften();
      }
      return false;
    } catch (Error outOfStackOrMemory) {
      return false;
    }
  }
}
