package dev.loopopt.vector;

import dev.loopopt.analysis.Intervals;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import java.util.List;

/** Spells absolute differences and zero extension in the way that narrow lanes compute them. */
final class Idioms extends Cloner {
  private Idioms() {}

  static Loop apply(Loop loop) {
    return loop.with(new Idioms().body(loop.body()));
  }

  @Override
  protected Expr rewrite(Apply source, List<Expr> args) {
    Expr value = super.rewrite(source, args);
    if (!(value.type() instanceof Prim type) || !type.isInteger()) {
      return value;
    }
    if (value.is(Op.SELECT) && isDistance(value.arg(0), value.arg(1), value.arg(2))) {
      return Exprs.of(Op.ABS, value.arg(1));
    }
    if (value.is(Op.AND) && value.arg(0).is(Op.CONVERT)) {
      Expr narrow = value.arg(0).arg(0);
      Prim unsigned = narrow.type() == Prim.BYTE ? Prim.UBYTE : Prim.CHAR;
      if (narrow.type().lane().bits() == unsigned.bits()
          && Const.is(value.arg(1), unsigned.max())) {
        return Exprs.convert(Exprs.convert(narrow, unsigned), type);
      }
    }
    return value;
  }

  /** {@code a < b ? b - a : a - b}, where the differences cannot wrap. */
  private static boolean isDistance(Expr test, Expr a, Expr b) {
    return (test.is(Op.LT) || test.is(Op.LE))
        && test.arg(0).type().equals(a.type())
        && a.equals(Exprs.sub(test.arg(1), test.arg(0)))
        && b.equals(Exprs.sub(test.arg(0), test.arg(1)))
        && new Intervals().neverWraps(a);
  }
}
