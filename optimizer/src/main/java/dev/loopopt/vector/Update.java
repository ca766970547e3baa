package dev.loopopt.vector;

import dev.loopopt.analysis.Reductions;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Var;
import org.jspecify.annotations.Nullable;

/** A carried variable that takes a value, which does not depend on it, where a condition holds. */
record Update(Var carried, Expr condition, Expr value) {
  static @Nullable Update of(Loop loop, Var carried) {
    return carried.type().isReference() ? null : of(carried, Reductions.next(loop, carried));
  }

  private static @Nullable Update of(Var carried, Expr next) {
    if (!next.uses(carried)) {
      return new Update(carried, Const.TRUE, next);
    }
    if ((next.is(Op.MIN) || next.is(Op.MAX)) && next.type().lane().isInteger()) {
      Expr other = next.arg(next.arg(0).equals(carried) ? 1 : 0);
      Expr better = next.is(Op.MIN) ? Exprs.lt(other, carried) : Exprs.lt(carried, other);
      return next.args().contains(carried) && !other.uses(carried)
          ? new Update(carried, better, other)
          : null;
    }
    if (!next.is(Op.SELECT)) {
      return null;
    }
    Expr test = next.arg(0);
    Update a = of(carried, next.arg(1));
    Update b = of(carried, next.arg(2));
    if (a != null && next.arg(2).equals(carried)) {
      return new Update(carried, Exprs.and(test, a.condition), a.value);
    }
    if (b != null && next.arg(1).equals(carried)) {
      return new Update(carried, Exprs.and(Exprs.not(test), b.condition), b.value);
    }
    return a == null || b == null || test.uses(carried)
        ? null
        : new Update(
            carried,
            Exprs.select(test, a.condition, b.condition),
            Exprs.select(test, a.value, b.value));
  }
}
