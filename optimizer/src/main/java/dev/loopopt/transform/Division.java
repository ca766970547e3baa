package dev.loopopt.transform;

import static dev.loopopt.ir.Exprs.add;
import static dev.loopopt.ir.Exprs.convert;
import static dev.loopopt.ir.Exprs.mul;
import static dev.loopopt.ir.Exprs.sub;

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
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Divides by a constant or an invariant with a multiplication and shifts, after Granlund and
 * Montgomery. Exact for every {@code int}; a {@code long} divisor must be a constant.
 *
 * <pre>{@code x / d  ->  ((x + mul_high(x, magic(d))) >> shift(d)) - (x >> 31)}</pre>
 */
public final class Division extends Cloner {
  private final Set<Var> changing;
  private final Intervals intervals;

  private Division(Loop loop, Intervals intervals) {
    this.changing = Walk.defined(loop);
    this.intervals = intervals;
  }

  public static Loop apply(Loop loop) {
    return apply(loop, new Intervals());
  }

  /** Uses what {@code intervals} knows, and teaches it the bounds of the new expressions. */
  public static Loop apply(Loop loop, Intervals intervals) {
    return divides(loop) ? loop.with(new Division(loop, intervals).body(loop.body())) : loop;
  }

  /** Whether the body has any integer division. */
  public static boolean divides(Loop loop) {
    for (Expr value : Walk.expressions(Walk.roots(loop.body()))) {
      if (isDivision(value)) {
        return true;
      }
    }
    return false;
  }

  /** Whether this is a quotient or remainder of scalar integers. */
  public static boolean isDivision(Expr value) {
    return (value.is(Op.DIV) || value.is(Op.REM))
        && (value.type() == Prim.INT || value.type() == Prim.LONG);
  }

  @Override
  protected Expr rewrite(Apply source, List<Expr> args) {
    if (isDivision(source) && source.usesAny(changing) && !source.arg(1).usesAny(changing)) {
      Expr cheaper = divide(source.op(), args.get(0), intervals.of(source.arg(0)), args.get(1));
      if (cheaper != null) {
        intervals.assume(cheaper, intervals.of(source));
        return cheaper;
      }
    }
    return super.rewrite(source, args);
  }

  private static @Nullable Expr divide(Op op, Expr x, Interval range, Expr divisor) {
    Prim type = x.type().lane();
    Expr magnitude = Exprs.max(Exprs.of(Op.ABS, convert(divisor, Prim.LONG)), Const.ofLong(1));
    long known = divisor instanceof Const constant ? Math.abs(constant.bits()) : 0;
    Expr quotient;
    if (known > 1 && Long.bitCount(known) == 1) {
      Const below = new Const(type, known - 1);
      if (op == Op.REM && range.isNonNegative()) {
        return Exprs.and(x, below);
      }
      Expr rounded = range.isNonNegative() ? x : add(x, Exprs.and(sign(x), below));
      quotient = Exprs.of(Op.SHR, rounded, new Const(type, Long.numberOfTrailingZeros(known)));
    } else if (type == Prim.INT) {
      quotient = known > 1 && range.isNonNegative() ? small(x, range.max(), known) : null;
      if (quotient == null) {
        quotient = general(x, range, magnitude);
      }
    } else if (known > 1) {
      int log = Long.SIZE - Long.numberOfLeadingZeros(known - 1);
      long magic =
          BigInteger.ONE.shiftLeft(63 + log).divide(BigInteger.valueOf(known)).longValue() + 1;
      quotient = scaled(x, range, Const.ofLong(magic), Const.ofLong(log - 1L));
    } else {
      return null;
    }
    return op == Op.REM
        ? sub(x, mul(quotient, convert(magnitude, type)))
        : sub(Exprs.of(Op.XOR, quotient, sign(divisor)), sign(divisor));
  }

  /** A plain product is enough when the dividend is small. Narrow lanes can compute it too. */
  private static @Nullable Expr small(Expr x, long most, long divisor) {
    for (int shift = 16; shift < 32; shift++) {
      long factor = (1L << shift) / divisor + 1;
      long error = factor * divisor - (1L << shift);
      if (most * error < 1L << shift && most * factor < 1L << 32) {
        return Exprs.of(Op.USHR, mul(x, factor), Const.of(shift));
      }
    }
    return null;
  }

  private static Expr general(Expr x, Interval range, Expr magnitude) {
    Const one = Const.ofLong(1);
    Expr log =
        Exprs.max(sub(Const.ofLong(64), Exprs.of(Op.LEADING_ZEROS, sub(magnitude, one))), one);
    Expr magic =
        convert(add(Exprs.of(Op.DIV, Exprs.of(Op.SHL, one, add(log, 31)), magnitude), 1), Prim.INT);
    return scaled(x, range, magic, convert(add(log, -1), Prim.INT));
  }

  private static Expr scaled(Expr x, Interval range, Expr magic, Expr shift) {
    Expr floor = Exprs.of(Op.SHR, add(x, Exprs.of(Op.MUL_HIGH, x, magic)), shift);
    return range.isNonNegative() ? floor : sub(floor, sign(x));
  }

  private static Expr sign(Expr x) {
    return Exprs.of(Op.SHR, x, new Const(x.type(), x.type().lane().bits() - 1L));
  }
}
