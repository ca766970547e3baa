package dev.loopopt.transform;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Dependences;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reference;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Walk;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;

/**
 * Isolates the one iteration that may write an element which all iterations read.
 *
 * <pre>
 * for (j = 0; j &lt; n; j++) a[j] /= a[k];
 * for (j &lt; k) a[j] /= a[k]; a[k] /= a[k]; for (j &gt; k) a[j] /= a[k];
 * </pre>
 */
public final class SplitAtConflict {
  private SplitAtConflict() {}

  public static Body run(Loop loop, Scope scope) {
    Dependences dependences = new Dependences(loop, scope);
    for (Reference read : dependences.references()) {
      for (Reference write : dependences.references()) {
        if (write.writes()
            && write.index().coefficient(loop.index()).is(1)
            && dependences.overlap(read, write)) {
          Polynomial meeting = read.index().minus(write.index().without(loop.index()));
          Expr at = meeting.toExpr(Prim.INT);
          if (!meeting.usesAny(Walk.defined(loop))
              && Bounds.ensureWithin(at, Loop.LIMIT / 2, scope)) {
            return Ranges.around(loop, at, Body::of);
          }
        }
      }
    }
    throw new Declined(Cause.DEPENDENCE, "no single iteration conflicts", loop.line());
  }
}
