package dev.loopopt.analysis;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Constant bounds on the values of integer expressions. */
public final class Intervals {
  /** The values from {@code min} to {@code max}, both included. */
  public record Interval(long min, long max) {
    public static Interval of(Prim type) {
      return new Interval(type.min(), type.max());
    }

    public boolean fits(Prim type) {
      return type.min() <= min && max <= type.max();
    }

    public boolean isNonNegative() {
      return min >= 0;
    }

    Interval hull(Interval other) {
      return new Interval(Math.min(min, other.min), Math.max(max, other.max));
    }

    Interval times(Interval other) {
      return times(other.min).hull(times(other.max));
    }

    Interval times(long factor) {
      long a = Math.multiplyExact(min, factor);
      long b = Math.multiplyExact(max, factor);
      return new Interval(Math.min(a, b), Math.max(a, b));
    }

    long magnitude() {
      return Math.max(Math.absExact(min), Math.absExact(max));
    }

    /** The least {@code 2^n - 1} whose bits hold every value but for its sign. */
    long significantBits() {
      long all = (min < 0 ? ~min : min) | (max < 0 ? ~max : max);
      return all == 0 ? 0 : -1L >>> Long.numberOfLeadingZeros(all);
    }
  }

  private final Map<Expr, Interval> known = new HashMap<>();

  /** Records a fact from elsewhere. It informs the expressions that are asked about afterwards. */
  public void assume(Expr value, Interval interval) {
    known.put(value, interval);
  }

  public Interval of(Expr value) {
    Interval result = known.get(value);
    if (result == null) {
      Prim type = value.type().lane();
      result = unwrapped(value);
      if (result == null || !result.fits(type)) {
        result = Interval.of(type);
      }
      known.put(value, result);
    }
    return result;
  }

  /** Whether the operation's result, in exact arithmetic, is known to fit its type. */
  public boolean neverWraps(Expr value) {
    Interval exact = unwrapped(value);
    return exact != null && exact.fits(value.type().lane());
  }

  private @Nullable Interval unwrapped(Expr value) {
    if (value instanceof Const constant) {
      return new Interval(constant.bits(), constant.bits());
    }
    if (!(value instanceof Apply apply)) {
      return null;
    }
    if (apply.is(Op.LENGTH)) {
      return new Interval(0, Integer.MAX_VALUE);
    }
    if (apply.is(Op.SELECT)) {
      return of(apply.arg(1)).hull(of(apply.arg(2)));
    }
    if (!(apply.arg(0).type() instanceof Prim operand) || operand.isFloating()) {
      return null;
    }
    try {
      return apply.args().size() == 1 ? unary(apply, of(apply.arg(0))) : binary(apply);
    } catch (ArithmeticException overflow) {
      return null;
    }
  }

  private static @Nullable Interval unary(Apply apply, Interval a) {
    return switch (apply.op()) {
      case CONVERT -> a;
      case NEG -> a.times(-1);
      case NOT -> new Interval(~a.max, ~a.min);
      case ABS -> new Interval(0, a.magnitude());
      case BIT_COUNT, LEADING_ZEROS, TRAILING_ZEROS -> new Interval(0, apply.type().lane().bits());
      default -> null;
    };
  }

  private @Nullable Interval binary(Apply apply) {
    Interval a = of(apply.arg(0));
    Interval b = of(apply.arg(1));
    return switch (apply.op()) {
      case ADD -> new Interval(Math.addExact(a.min, b.min), Math.addExact(a.max, b.max));
      case SUB -> new Interval(Math.subtractExact(a.min, b.max), Math.subtractExact(a.max, b.min));
      case MUL -> a.times(b);
      case MIN -> new Interval(Math.min(a.min, b.min), Math.min(a.max, b.max));
      case MAX -> new Interval(Math.max(a.min, b.min), Math.max(a.max, b.max));
      case DIV ->
          b.min > 0 ? new Interval(Math.min(0, a.min / b.min), Math.max(0, a.max / b.min)) : null;
      case REM -> {
        long most = Math.max(0, b.magnitude() - 1);
        yield new Interval(
            a.min < 0 ? Math.max(a.min, -most) : 0, a.max > 0 ? Math.min(a.max, most) : 0);
      }
      case AND, OR, XOR -> bitwise(apply.op(), a, b);
      case SHL, SHR, USHR -> shifted(apply, a, b);
      default -> null;
    };
  }

  private static Interval bitwise(Op op, Interval a, Interval b) {
    if (op == Op.AND && (a.isNonNegative() || b.isNonNegative())) {
      return new Interval(
          0, Math.min(a.isNonNegative() ? a.max : b.max, b.isNonNegative() ? b.max : a.max));
    }
    Interval both = a.hull(b);
    long bits = both.significantBits();
    return new Interval(both.isNonNegative() ? 0 : ~bits, bits);
  }

  private static @Nullable Interval shifted(Apply apply, Interval a, Interval by) {
    int width = apply.type().lane().bits();
    boolean keepsSign = apply.is(Op.SHR) || (apply.is(Op.USHR) && a.isNonNegative());
    if (by.min != by.max) {
      return keepsSign ? a.hull(new Interval(0, 0)) : null;
    }
    int count = (int) by.min & (width - 1);
    if (keepsSign || count == 0) {
      return new Interval(a.min >> count, a.max >> count);
    }
    if (apply.is(Op.USHR)) {
      return new Interval(0, -1L >>> (64 - width + count));
    }
    return count < 63 ? a.times(1L << count) : null;
  }
}
