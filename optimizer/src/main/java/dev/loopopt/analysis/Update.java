package dev.loopopt.analysis;

import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import org.jspecify.annotations.Nullable;

/** A carried variable that takes a value, which does not depend on it, where a condition holds. */
public record Update(Var carried, Expr condition, Expr value) {
  public static @Nullable Update of(Loop loop, Var carried) {
    return carried.type().isReference() ? null : of(carried, Reductions.next(loop, carried));
  }

  private static @Nullable Update of(Var carried, Expr next) {
    if (!next.uses(carried)) {
      return new Update(carried, Const.TRUE, next);
    }
    // Java compares bytes and shorts as ints.
    Expr extreme =
        next.is(Op.CONVERT) && next.type().lane().bits() < Integer.SIZE ? next.arg(0) : next;
    if ((extreme.is(Op.MIN) || extreme.is(Op.MAX))
        && extreme.type().lane().isInteger()
        && next.type().lane().isInteger()) {
      Prim wide = extreme.type().lane();
      Expr own = Exprs.convert(carried, wide);
      Expr other = extreme.arg(extreme.arg(0).equals(own) ? 1 : 0);
      Expr value = Exprs.convert(other, next.type().lane());
      Expr better = extreme.is(Op.MIN) ? Exprs.lt(other, own) : Exprs.lt(own, other);
      return extreme.args().contains(own)
              && !other.uses(carried)
              && Exprs.convert(value, wide).equals(other)
              && next.type().equals(carried.type())
          ? new Update(carried, better, value)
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
