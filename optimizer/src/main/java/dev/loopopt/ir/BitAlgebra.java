package dev.loopopt.ir;

import org.jspecify.annotations.Nullable;

/** The part of {@link Algebra} about shifts and masks. */
final class BitAlgebra {
  private static final int SEARCH_DEPTH = 4;

  private BitAlgebra() {}

  static @Nullable Expr shift(Op op, Expr value, Const count) {
    Prim type = value.type().lane();
    long distance = count.bits() & (type.bits() - 1);
    if (distance != count.bits()) {
      return Exprs.of(op, value, new Const(count.type(), distance));
    }
    if (distance == 0) {
      return value;
    }
    if (op != Op.SHL && value.is(op) && value.arg(1) instanceof Const inner) {
      long total = (inner.bits() & (type.bits() - 1)) + distance;
      return total < type.bits()
          ? Exprs.of(op, value.arg(0), new Const(count.type(), total))
          : null;
    }
    return null;
  }

  static @Nullable Expr mask(Expr value, Const mask) {
    long possible = possibleBits(value, SEARCH_DEPTH);
    if ((possible & ~mask.bits()) == 0) {
      return value;
    }
    return (possible & mask.bits()) == 0 ? Const.zero(value.type()) : null;
  }

  /** An integer without a mask that keeps all the bits that survive narrowing to {@code to}. */
  static Expr beforeNarrowing(Expr value, Prim to) {
    boolean redundant =
        value.is(Op.AND)
            && to.isInteger()
            && to.bits() < value.type().lane().bits()
            && value.arg(1) instanceof Const mask
            && to.wrap(mask.bits()) == to.wrap(-1);
    return redundant ? value.arg(0) : value;
  }

  /** Decides {@code a < b} or {@code a <= b} between a constant and a value that has no sign. */
  static @Nullable Expr order(Op op, Type type, Expr a, Expr b) {
    if (!(a instanceof Const) && !(b instanceof Const)) {
      return null;
    }
    long greatest = possibleBits(a instanceof Const ? b : a, SEARCH_DEPTH);
    if (greatest < 0) {
      return null;
    }
    long atLeast = compare(op, a, b, 0);
    return atLeast == compare(op, a, b, greatest) ? new Const(type, atLeast) : null;
  }

  private static long compare(Op op, Expr a, Expr b, long unknown) {
    long left = a instanceof Const constant ? constant.bits() : unknown;
    long right = b instanceof Const constant ? constant.bits() : unknown;
    return Arithmetic.apply(op, Prim.BOOL, Prim.LONG, left, right);
  }

  /** The bits that can be set in an integer, extended as its constants are. */
  private static long possibleBits(Expr expr, int depth) {
    long all = expr.type().lane().wrap(-1);
    if (expr instanceof Const constant) {
      return constant.bits();
    }
    if (depth == 0 || !(expr instanceof Apply apply)) {
      return all;
    }
    return switch (apply.op()) {
      case AND -> possibleBits(expr.arg(0), depth - 1) & possibleBits(expr.arg(1), depth - 1);
      case OR, XOR -> possibleBits(expr.arg(0), depth - 1) | possibleBits(expr.arg(1), depth - 1);
      case SHL, SHR, USHR ->
          expr.arg(1) instanceof Const count
              ? Arithmetic.apply(
                  apply.op(),
                  expr.type().lane(),
                  expr.type().lane(),
                  possibleBits(expr.arg(0), depth - 1),
                  count.bits())
              : all;
      case CONVERT ->
          expr.arg(0).type().lane().isFloating()
              ? all
              : expr.type().lane().wrap(possibleBits(expr.arg(0), depth - 1));
      case LENGTH -> Integer.MAX_VALUE;
      default -> all;
    };
  }
}
