package dev.loopopt.transform;

import static dev.loopopt.ir.Exprs.convert;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Scope;
import dev.loopopt.analysis.TripCount;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes one loop of a perfect rectangular nest. It <em>collapses</em> when the body needs only the
 * combined index; otherwise a division recovers the two.
 *
 * <pre>
 * for (y = 0; y < h; y++) for (x = 0; x < w; x++) f(y * w + x);
 * for (t = 0; t < h * w; t++) f(t);
 * </pre>
 *
 * Iterations keep their order. It is legal behind a guard that their number fits an {@code int}.
 */
public final class Coalesce {
  private Coalesce() {}

  /** Null unless the nest is of that kind and, without {@code mayDivide}, collapses. */
  public static @Nullable Body apply(Loop outer, Scope scope, boolean mayDivide) {
    if (outer.body().statements().size() != 1
        || !(outer.body().statements().get(0) instanceof Loop inner)
        || !isPerfect(outer, inner)) {
      return null;
    }
    Loop.Range rows = outer.counted();
    Loop.Range columns = inner.counted();
    Expr width = Ranges.tidy(Exprs.sub(columns.to(), columns.from()));
    Var index = new Var(Prim.INT, "t");
    Var row = new Var(Prim.INT, "row");
    Expr column = Exprs.sub(index, Exprs.mul(row, width));
    Body body =
        new Cancelling(row)
            .bind(rows.index(), Exprs.add(rows.from(), row))
            .bind(columns.index(), Exprs.add(columns.from(), column))
            .body(inner.body());
    if (Walk.used(body).contains(row)) {
      if (!mayDivide) {
        return null;
      }
      body = new Cloner().bind(row, Exprs.of(Op.DIV, index, width)).body(body);
    }
    Expr height = Ranges.trips(rows);
    Expr wide = Exprs.mul(convert(height, Prim.LONG), convert(Ranges.trips(columns), Prim.LONG));
    if (!scope.facts().assume(Exprs.le(wide, Const.ofLong(TripCount.LIMIT)), "the nest is short")) {
      return null;
    }
    Loop.Range all =
        new Loop.Range(index, Const.of(0), Exprs.mul(height, Ranges.trips(columns)), 1);
    return Body.of(
        new Loop(outer.results(), all, inner.carried(), outer.inits(), body, inner.line()));
  }

  private static boolean isPerfect(Loop outer, Loop inner) {
    if (!Loops.isFull(outer)
        || !Loops.isFull(inner)
        || !inner.inits().equals(outer.carried())
        || !outer.body().yields().equals(inner.results())) {
      return false;
    }
    List<Var> changing = outer.variables();
    return !inner.counted().from().usesAny(changing)
        && !inner.counted().to().usesAny(changing)
        && Collections.disjoint(outer.carried(), Walk.used(inner.body()));
  }

  /** Collects the terms of each {@code int} in which that cancels the row. */
  private static final class Cancelling extends Cloner {
    private final Var row;

    Cancelling(Var row) {
      this.row = row;
    }

    @Override
    protected Expr rewrite(Apply source, List<Expr> args) {
      Expr copy = super.rewrite(source, args);
      boolean cancels = copy.type() == Prim.INT && copy.uses(row) && !Polynomial.of(copy).uses(row);
      return cancels ? Ranges.tidy(copy) : copy;
    }
  }
}
