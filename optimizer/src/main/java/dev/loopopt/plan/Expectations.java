package dev.loopopt.plan;

import dev.loopopt.analysis.Facts;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import dev.loopopt.profile.Behaviour;
import dev.loopopt.transform.Loops;
import java.util.HashMap;
import java.util.Map;

/**
 * What estimates assume where no live value tells: what a profile says, or else what is typical.
 */
final class Expectations {
  private static final long TYPICAL_SIDE = 256;

  /** A single loop that takes a share of the time is longer than the side of a matrix. */
  private static final long TYPICAL_LENGTH = 8192;

  private static final double TYPICAL_UNCOUNTED_TRIPS = 16;

  /** A test in front of a hot loop mostly passes. */
  private static final double LOOPS_RUN = 0.9;

  private final Behaviour behaviour;
  private final long typicalSize;
  private final Map<Expr, Long> sizes = new HashMap<>();

  /** Works out the sizes that give the body's loops their measured trip counts. */
  Expectations(Behaviour behaviour, Body guarded, Facts facts) {
    this.behaviour = behaviour;
    this.typicalSize = Walk.all(guarded, Loop.class).size() > 1 ? TYPICAL_SIDE : TYPICAL_LENGTH;
    for (Loop loop : Walk.all(guarded, Loop.class)) {
      Double trips = behaviour.trips().get(loop.line());
      if (trips != null && loop.isCounted()) {
        Polynomial end = Polynomial.of(loop.counted().to());
        long span = Math.round(trips * loop.counted().step());
        long start = Polynomial.of(loop.counted().from()).constant();
        for (Expr size : end.atoms()) {
          if (facts.isInvariant(size) && end.minus(Polynomial.atom(size)).isConstant()) {
            sizes.putIfAbsent(size, start + span - end.constant());
          }
        }
      }
    }
  }

  long size(Expr invariant) {
    return sizes.getOrDefault(invariant, typicalSize);
  }

  /** For a loop whose bounds do not tell. */
  double trips(Loop loop) {
    return behaviour.trips().getOrDefault(loop.line(), TYPICAL_UNCOUNTED_TRIPS);
  }

  /** How often a condition on data holds. */
  double bias(Stmt.If branch) {
    double typical =
        Loops.armWithLoops(branch)
            .map(then -> then ? LOOPS_RUN : 1 - LOOPS_RUN)
            .orElse(Behaviour.EVEN);
    return behaviour.bias().getOrDefault(branch.line(), typical);
  }
}
