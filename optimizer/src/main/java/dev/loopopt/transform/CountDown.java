package dev.loopopt.transform;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ends a counted loop by a counter that falls to zero.
 *
 * <pre>
 * for (i = m; i < n; i++) f(i);
 * for (left = m < n ? n - m : 0; left != 0; left--) f(n - left);
 * </pre>
 *
 * The index takes the same values in the same order, so this is always legal. The result has no
 * range, and so comes after every pass that needs one.
 */
public final class CountDown {
  private CountDown() {}

  /** Null if the loop is not counted. */
  public static @Nullable Body apply(Loop source) {
    if (!source.isCounted()) {
      return null;
    }
    Loop loop = Normalize.withUnitStep(source);
    Loop.Range range = loop.counted();
    Expr span = Exprs.sub(range.to(), range.from());
    Expr trips = Exprs.select(Exprs.lt(range.from(), range.to()), span, Const.of(0));
    Var left = new Var(Prim.INT, "left");
    Builder body = new Builder();
    body.add(new Stmt.Break(Exprs.eq(left, Const.of(0)), List.copyOf(loop.carried()), loop.line()));
    List<Expr> next =
        new Cloner().bind(range.index(), Exprs.sub(range.to(), left)).inline(loop.body(), body);
    Body counting = body.build(Ranges.plus(next, Exprs.add(left, -1)));
    return Iterations.carrying(loop, null, List.of(left), List.of(trips), counting);
  }
}
