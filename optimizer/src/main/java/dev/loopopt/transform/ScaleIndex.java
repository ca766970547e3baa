package dev.loopopt.transform;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Scope;
import dev.loopopt.analysis.TripCount;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts in the multiple of the index that the body uses, when it uses no other.
 *
 * <pre>
 * for (i = 0; i < n; i++) f(4 * i);
 * for (j = 0; j < 4 * n; j += 4) f(j);
 * </pre>
 *
 * Legal behind a guard that the scaled bounds do not wrap.
 */
public final class ScaleIndex {
  private static final int MAX_STEP = 1 << 12;

  private ScaleIndex() {}

  /** Null unless the loop is of that kind, and the guard can be made. */
  public static @Nullable Body apply(Loop loop, Scope scope) {
    Loop.Range range = loop.range();
    if (range == null) {
      return null;
    }
    for (Expr expr : Walk.expressions(Walk.roots(loop.body()))) {
      if (expr.is(Op.MUL)
          && expr.arg(0).equals(range.index())
          && expr.arg(1) instanceof Const scale
          && scale.bits() > 1
          && scale.bits() * range.step() <= MAX_STEP) {
        return scaled(loop, expr, (int) scale.bits(), scope);
      }
    }
    return null;
  }

  private static @Nullable Body scaled(Loop loop, Expr multiple, int scale, Scope scope) {
    Loop.Range range = loop.counted();
    Var index = range.index().fresh();
    Body body = new Cloner().bind(multiple, index).body(loop.body());
    Const limit = Const.of(TripCount.LIMIT / scale);
    Expr fits = Const.TRUE;
    for (Expr bound : List.of(range.from(), range.to())) {
      Expr within = Exprs.and(Exprs.le(Exprs.of(Op.NEG, limit), bound), Exprs.le(bound, limit));
      fits = Exprs.and(fits, within);
    }
    if (Walk.used(body).contains(range.index())
        || !Bounds.ensure(fits, scope, "the scaled index does not wrap")) {
      return null;
    }
    Expr from = Exprs.mul(range.from(), scale);
    Expr to = Exprs.mul(range.to(), scale);
    return Body.of(loop.with(new Loop.Range(index, from, to, range.step() * scale)).with(body));
  }
}
