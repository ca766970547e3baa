package dev.loopopt.transform;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;

/**
 * Renumbers the inner loops so that each outer iteration lags behind the one before it. That
 * changes no order by itself; jammed, the iterations then advance as a wavefront.
 *
 * <pre>
 * for (i = 0; i &lt; 4; i++) for (j = 1; j &lt; n; j++) f(i, j);
 * for (i = 0; i &lt; 4; i++) for (j = 1 + i; j &lt; n + i; j++) f(i, j - i);
 * </pre>
 */
public final class Skew {
  private Skew() {}

  /** The loop must be a group of few iterations, so that the lag cannot make a bound wrap. */
  public static Loop by(Loop group, int lagPerIteration) {
    Expr lag = Exprs.mul(Exprs.sub(group.index(), group.counted().from()), lagPerIteration);
    Builder out = new Builder();
    for (Stmt statement : group.body().statements()) {
      if (statement instanceof Loop inner && Loops.isFull(inner)) {
        Loop.Range range = inner.counted();
        Body body =
            new Cloner().bind(range.index(), Exprs.sub(range.index(), lag)).body(inner.body());
        out.add(
            inner
                .with(body)
                .with(range.between(Exprs.add(range.from(), lag), Exprs.add(range.to(), lag))));
      } else {
        out.add(statement);
      }
    }
    return group.with(out.build(group.body().yields()));
  }
}
