package dev.loopopt.agent.site;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a loop consults its site.
 *
 * @param entry is asked in front of the loop
 * @param latch is asked between iterations; an innermost loop has none
 */
record Switch(MutableCallSite entry, @Nullable MutableCallSite latch) {
  static final MethodHandle OPEN = MethodHandles.constant(boolean.class, true);
  static final MethodHandle CLOSED = MethodHandles.constant(boolean.class, false);

  void set(MethodHandle target) {
    set(target, target);
  }

  /** Leaves the loop itself as HotSpot would compile it without a site. */
  void openEntryOnly() {
    set(OPEN, CLOSED);
  }

  private void set(MethodHandle onEntry, MethodHandle betweenIterations) {
    entry.setTarget(onEntry);
    if (latch != null) {
      latch.setTarget(betweenIterations);
    }
  }
}
