package dev.loopopt.vector;

import dev.loopopt.analysis.Intervals;
import dev.loopopt.analysis.Intervals.Interval;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.transform.Division;
import java.util.List;

/**
 * Divides {@code int}s by divisors that vary in floating point, which vectors can do. A quotient
 * that is no integer lies too far from one to be rounded to it, so truncating it is exact.
 */
final class Quotients extends Cloner {
  private static final long FLOAT_LIMIT = 1 << 23;

  private final Intervals intervals;
  private final Divergence divergence;

  private Quotients(Loop loop, Intervals intervals) {
    this.intervals = intervals;
    this.divergence = new Divergence(loop, loop.variables());
  }

  static Loop apply(Loop loop, Intervals intervals) {
    return Division.divides(loop)
        ? loop.with(new Quotients(loop, intervals).body(loop.body()))
        : loop;
  }

  @Override
  protected Expr rewrite(Apply source, List<Expr> args) {
    if (!Division.isDivision(source) || source.type() != Prim.INT || !divergence.varies(source)) {
      return super.rewrite(source, args);
    }
    Expr x = args.get(0);
    Expr divisor = Exprs.select(Exprs.eq(args.get(1), Const.of(0)), Const.of(1), args.get(1));
    Prim real = isSmall(source.arg(0)) && isSmall(source.arg(1)) ? Prim.FLOAT : Prim.DOUBLE;
    Expr quotient =
        Exprs.apply(
            Op.TRUNCATE,
            Prim.INT,
            Exprs.of(Op.DIV, Exprs.convert(x, real), Exprs.convert(divisor, real)));
    return source.is(Op.DIV) ? quotient : Exprs.sub(x, Exprs.mul(quotient, divisor));
  }

  private boolean isSmall(Expr value) {
    Interval range = intervals.of(value);
    return -FLOAT_LIMIT < range.min() && range.max() < FLOAT_LIMIT;
  }
}
