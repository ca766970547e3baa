package dev.loopopt.transform;

import dev.loopopt.analysis.Facts;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Walk;
import org.jspecify.annotations.Nullable;

/**
 * Turns a test for the first or last index into an ordering, whose failure bounds the index.
 *
 * <pre>
 * for (x = 0; x < w; x++) if (x != 0 && x != w - 1) f(a[x - 1], a[x + 1]);
 * for (x = 0; x < w; x++) if (x > 0 && x < w - 1) f(a[x - 1], a[x + 1]);
 * </pre>
 *
 * Always legal, also where the loop holds checks. A kernel's own loop starts wherever the original
 * has got to, so there a test for zero needs a guard that the start is not negative.
 */
final class EdgeTests {
  private EdgeTests() {}

  /** Returns the very same body if it has no such test. */
  static Body run(Body body, Facts facts) {
    return Bodies.mapInner(
        body,
        (owner, inner) ->
            owner instanceof Loop loop && loop.isCounted()
                ? ordered(run(inner, facts), loop.counted(), facts)
                : run(inner, facts));
  }

  private static Body ordered(Body body, Loop.Range range, Facts facts) {
    Cloner orderings = null;
    for (Expr test : Walk.expressions(Walk.roots(body))) {
      int side = test.is(Op.EQ) ? test.args().indexOf(range.index()) : -1;
      Expr ordering = side < 0 ? null : ordering(range, test.arg(1 - side), facts);
      if (ordering != null) {
        orderings = (orderings == null ? new Cloner() : orderings).bind(test, ordering);
      }
    }
    return orderings == null ? body : orderings.body(body);
  }

  private static @Nullable Expr ordering(Loop.Range range, Expr edge, Facts facts) {
    Expr last = Exprs.add(range.to(), -1);
    if (isZero(Exprs.sub(edge, last))) {
      return Exprs.le(last, range.index());
    }
    if (isZero(Exprs.sub(edge, range.from()))) {
      return Exprs.le(range.index(), range.from());
    }
    Expr startsAbove = Exprs.le(edge, range.from());
    boolean first =
        isZero(edge)
            && !startsAbove.equals(Const.FALSE)
            && facts.assume(startsAbove, "the counter is not negative");
    return first ? Exprs.le(range.index(), edge) : null;
  }

  private static boolean isZero(Expr value) {
    return Const.is(Ranges.tidy(value), 0);
  }
}
