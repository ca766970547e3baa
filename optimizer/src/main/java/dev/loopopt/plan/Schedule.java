package dev.loopopt.plan;

import dev.loopopt.ir.Body;
import dev.loopopt.options.Pass;
import java.util.EnumSet;
import java.util.Set;

/** One way to run some code, with its estimated cycles and the passes that made it. */
record Schedule(Body body, double cycles, Set<Pass> passes) {
  /** This schedule as the outcome of more passes. */
  Schedule after(Set<Pass> earlier) {
    Set<Pass> all = EnumSet.noneOf(Pass.class);
    all.addAll(passes);
    all.addAll(earlier);
    return new Schedule(body, cycles, all);
  }
}
