package dev.loopopt.ir;

import static dev.loopopt.ir.Exprs.convert;
import static dev.loopopt.ir.Exprs.eq;
import static dev.loopopt.ir.Exprs.le;
import static dev.loopopt.ir.Exprs.lt;
import static dev.loopopt.ir.Exprs.not;

import org.jspecify.annotations.Nullable;

/** The part of {@link Algebra} about comparisons, and about the selects that they decide. */
final class Comparisons {
  // A comparison of a with b is the set of outcomes for which it holds.
  private static final int LESS = 1;
  private static final int EQUAL = 2;
  private static final int GREATER = 4;
  private static final int UNORDERED = 8;
  private static final int ANY = LESS | EQUAL | GREATER | UNORDERED;
  private static final int UNRELATED = -1;

  private Comparisons() {}

  /** Compares a choice between constants, as {@code lcmp} makes, with another constant. */
  static @Nullable Expr throughSelect(Op op, Expr a, Expr b) {
    if (b instanceof Const && a.is(Op.SELECT) && choosesConstant(a, 3)) {
      return Exprs.select(a.arg(0), Exprs.of(op, a.arg(1), b), Exprs.of(op, a.arg(2), b));
    }
    if (a instanceof Const && b.is(Op.SELECT) && choosesConstant(b, 3)) {
      return Exprs.select(b.arg(0), Exprs.of(op, a, b.arg(1)), Exprs.of(op, a, b.arg(2)));
    }
    return null;
  }

  private static boolean choosesConstant(Expr expr, int depth) {
    return expr instanceof Const
        || (depth > 0
            && expr.is(Op.SELECT)
            && choosesConstant(expr.arg(1), depth - 1)
            && choosesConstant(expr.arg(2), depth - 1));
  }

  /** One comparison for the {@code AND} or {@code OR} of two that have the same operands. */
  static @Nullable Expr combine(Op op, Expr first, Expr second) {
    Expr plain = first.is(Op.NOT) ? first.arg(0) : first;
    if (!(plain instanceof Apply apply && apply.op().form() == Op.Form.COMPARE)
        || plain.arg(0).type().isReference()
        || plain.arg(0).type().lane() == Prim.BOOL) {
      return null;
    }
    Expr a = plain.arg(0);
    Expr b = plain.arg(1);
    int other = outcomes(second, a, b);
    if (other == UNRELATED) {
      return null;
    }
    int set = op == Op.AND ? outcomes(first, a, b) & other : outcomes(first, a, b) | other;
    if (a.type().lane().isInteger()) {
      // Integers are never unordered, so that outcome may be counted as is convenient.
      set = (set & LESS) != 0 && (set & GREATER) != 0 ? set | UNORDERED : set & ~UNORDERED;
    }
    boolean negated = (set & UNORDERED) != 0;
    Expr positive =
        switch (negated ? ANY & ~set : set) {
          case 0 -> Const.zero(first.type());
          case LESS -> lt(a, b);
          case EQUAL -> eq(a, b);
          case GREATER -> lt(b, a);
          case LESS | EQUAL -> le(a, b);
          case GREATER | EQUAL -> le(b, a);
          default -> null;
        };
    return negated && positive != null ? not(positive) : positive;
  }

  private static int outcomes(Expr condition, Expr a, Expr b) {
    if (condition.is(Op.NOT)) {
      int opposite = outcomes(condition.arg(0), a, b);
      return opposite == UNRELATED ? UNRELATED : ANY & ~opposite;
    }
    if (!condition.is(Op.EQ) && !condition.is(Op.LT) && !condition.is(Op.LE)) {
      return UNRELATED;
    }
    boolean straight = condition.arg(0).equals(a) && condition.arg(1).equals(b);
    if (!straight && !(condition.arg(0).equals(b) && condition.arg(1).equals(a))) {
      return UNRELATED;
    }
    int strict = straight ? LESS : GREATER;
    return condition.is(Op.EQ) ? EQUAL : condition.is(Op.LT) ? strict : strict | EQUAL;
  }

  /** {@code condition ? a : b} on integers as a minimum, maximum, clamp or absolute value. */
  static @Nullable Expr extremum(Expr condition, Expr a, Expr b) {
    if (!(condition.is(Op.LT) || condition.is(Op.LE)) || !a.type().lane().isInteger()) {
      return null;
    }
    Expr low = condition.arg(0);
    Expr high = condition.arg(1);
    if (!low.type().lane().isInteger()) {
      return null;
    }
    if (!a.type().equals(low.type())) {
      Expr wideA = beforeCast(a, low, high);
      Expr wideB = beforeCast(b, low, high);
      Expr wide = wideA == null || wideB == null ? null : extremum(condition, wideA, wideB);
      return wide == null ? null : convert(wide, a.type().lane());
    }
    Expr found = ordered(low, high, a, b);
    // x < 256 is also x <= 255, and 255 < x is also 256 <= x.
    int shift = condition.is(Op.LT) ? 1 : -1;
    if (found == null && high instanceof Const bound && hasNeighbour(bound, -shift)) {
      found = ordered(low, Exprs.add(high, -shift), a, b);
    }
    if (found == null && low instanceof Const bound && hasNeighbour(bound, shift)) {
      found = ordered(Exprs.add(low, shift), high, a, b);
    }
    return found;
  }

  private static boolean hasNeighbour(Const value, int direction) {
    Prim type = value.type().lane();
    return value.bits() != (direction < 0 ? type.min() : type.max());
  }

  private static @Nullable Expr beforeCast(Expr value, Expr low, Expr high) {
    if (value.is(Op.CONVERT) && value.arg(0).type().equals(low.type())) {
      return value.arg(0);
    }
    Prim type = value.type().lane();
    return value.equals(convert(low, type)) ? low : value.equals(convert(high, type)) ? high : null;
  }

  /** Gives {@code a} where low is less than high, {@code b} where greater, either where equal. */
  private static @Nullable Expr ordered(Expr low, Expr high, Expr a, Expr b) {
    if (a.equals(low) && (b.equals(high) || isClamped(b, Op.MAX, high, low))) {
      return Exprs.min(low, b);
    }
    if (a.equals(high) && (b.equals(low) || isClamped(b, Op.MIN, low, high))) {
      return Exprs.max(b, high);
    }
    if (b.equals(high) && isClamped(a, Op.MAX, low, high)) {
      return Exprs.min(a, high);
    }
    if (b.equals(low) && isClamped(a, Op.MIN, high, low)) {
      return Exprs.max(a, low);
    }
    if (low.type().lane().isUnsigned()) {
      return null;
    }
    if (Const.is(high, 0) && b.equals(low) && isNegation(a, low)) {
      return Exprs.of(Op.ABS, low);
    }
    return Const.is(low, 0) && a.equals(high) && isNegation(b, high)
        ? Exprs.of(Op.ABS, high)
        : null;
  }

  /** Whether {@code expr} limits {@code value} by a constant on the far side of {@code bound}. */
  private static boolean isClamped(Expr expr, Op op, Expr value, Expr bound) {
    return expr.is(op)
        && expr.arg(0).equals(value)
        && expr.arg(1) instanceof Const limit
        && bound instanceof Const other
        && (op == Op.MIN ? limit.bits() >= other.bits() : limit.bits() <= other.bits());
  }

  private static boolean isNegation(Expr expr, Expr value) {
    return (expr.is(Op.NEG) && expr.arg(0).equals(value))
        || (expr.is(Op.SUB) && Const.is(expr.arg(0), 0) && expr.arg(1).equals(value));
  }
}
