package dev.loopopt.plan;

import dev.loopopt.ir.Routine;
import dev.loopopt.profile.Behaviour;
import java.util.List;

/** What the planner made of a lifted loop. Its routines take the lifted routine's parameters. */
public sealed interface Plan {
  /**
   * A test, small enough to inline into the site, that yields whether the loop is long enough to
   * repay a kernel. It holds no check and has no effect.
   */
  Routine gate();

  /**
   * The values seen were too small to plan with. Plan again when the gate first opens.
   *
   * @param coversInnerLoops whether it also opens before an inner loop alone could repay a kernel
   */
  record Wait(Routine gate, boolean coversInnerLoops) implements Plan {}

  /**
   * A kernel to call when the gate is open.
   *
   * @param routine holds no check. Yields a {@code BOOL} that is false when a guard failed and
   *     nothing was done, then the lifted routine's yields.
   * @param passes the names of the passes applied
   * @param guards what the kernel checks before it starts, in words
   * @param gain the estimated speed over the original loop
   * @param behaviour what is known of its trip counts and branches
   */
  record Kernel(
      Routine gate,
      Routine routine,
      List<String> passes,
      List<String> guards,
      double gain,
      Behaviour behaviour)
      implements Plan {}
}
