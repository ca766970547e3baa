package dev.loopopt.plan;

import dev.loopopt.ir.Routine;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;

/** Turns a lifted loop into a kernel. */
public final class Planner {
  private Planner() {}

  /**
   * Plans one site's loop.
   *
   * @throws Declined when the loop is better left to HotSpot
   */
  public static Plan plan(Routine lifted, Environment environment) {
    throw new Declined(Cause.NO_GAIN, "no schedule applies", 0);
  }
}
