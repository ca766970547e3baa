package dev.loopopt.ir;

import static dev.loopopt.ir.Exprs.add;
import static dev.loopopt.ir.Exprs.and;
import static dev.loopopt.ir.Exprs.convert;
import static dev.loopopt.ir.Exprs.le;
import static dev.loopopt.ir.Exprs.lt;
import static dev.loopopt.ir.Exprs.not;
import static dev.loopopt.ir.Exprs.or;
import static dev.loopopt.ir.Exprs.select;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Constant folding, and the identities that hold in Java for every operand. In the result, the
 * constant operand of a commutative operation is on the right, and an integer sum's constant is
 * outermost.
 */
final class Algebra {
  private Algebra() {}

  static Expr simplify(Op op, Type type, List<Expr> args) {
    Expr folded = fold(op, type, args);
    if (folded != null) {
      return folded;
    }
    if (op.isCommutative() && args.get(0) instanceof Const && !(args.get(1) instanceof Const)) {
      return simplify(op, type, List.of(args.get(1), args.get(0)));
    }
    Expr simpler =
        switch (args.size()) {
          case 1 -> unary(op, type, args.get(0));
          case 2 -> binary(op, type, args.get(0), args.get(1));
          default -> op == Op.SELECT ? choice(args.get(0), args.get(1), args.get(2)) : null;
        };
    return simpler != null ? simpler : Apply.of(op, type, args);
  }

  private static @Nullable Expr fold(Op op, Type type, List<Expr> args) {
    if (!op.isLanewise() || op.form() == Op.Form.LIBRARY) {
      return null;
    }
    long[] bits = new long[args.size()];
    for (int i = 0; i < bits.length; i++) {
      if (!(args.get(i) instanceof Const constant) || constant.type().isReference()) {
        return null;
      }
      bits[i] = constant.bits();
    }
    Prim operand = args.get(bits.length - 1).type().lane();
    return new Const(type, Arithmetic.apply(op, type.lane(), operand, bits));
  }

  private static @Nullable Expr unary(Op op, Type type, Expr a) {
    return switch (op) {
      case NOT -> negation(a);
      case NEG -> a.is(Op.NEG) ? a.arg(0) : null;
      case CONVERT -> conversion(type, a);
      case AS, REINTERPRET -> a.type().equals(type) ? a : null;
      case BROADCAST -> a instanceof Const constant ? new Const(type, constant.bits()) : null;
      default -> null;
    };
  }

  private static @Nullable Expr negation(Expr a) {
    if (a.is(Op.NOT)) {
      return a.arg(0);
    }
    if ((a.is(Op.LT) || a.is(Op.LE)) && a.arg(0).type().lane().isInteger()) {
      return a.is(Op.LT) ? le(a.arg(1), a.arg(0)) : lt(a.arg(1), a.arg(0));
    }
    return null;
  }

  private static @Nullable Expr conversion(Type type, Expr a) {
    if (a.type().equals(type)) {
      return a;
    }
    if (type == Prim.BOOL
        && a.is(Op.SELECT)
        && a.arg(1) instanceof Const
        && a.arg(2) instanceof Const) {
      // A boolean method returns its condition this way.
      return Exprs.select(a.arg(0), convert(a.arg(1), Prim.BOOL), convert(a.arg(2), Prim.BOOL));
    }
    if (!a.is(Op.CONVERT)) {
      Expr unmasked = BitAlgebra.beforeNarrowing(a, type.lane());
      return unmasked.equals(a) ? null : convert(unmasked, type.lane());
    }
    Prim from = a.arg(0).type().lane();
    Prim through = a.type().lane();
    Prim to = type.lane();
    if (from.isFloating() || through.isFloating()) {
      return from == Prim.FLOAT && through == Prim.DOUBLE ? convert(a.arg(0), to) : null;
    }
    boolean keepsValue = through.min() <= from.min() && from.max() <= through.max();
    boolean keepsLowBits = !to.isFloating() && to.bits() <= through.bits();
    return keepsValue || keepsLowBits ? convert(a.arg(0), to) : null;
  }

  private static @Nullable Expr binary(Op op, Type type, Expr a, Expr b) {
    if (a.type().isReference()) {
      return op == Op.EQ && a.equals(b) ? Const.TRUE : null;
    }
    if (!op.isLanewise()) {
      return null;
    }
    if (a.type().lane().isFloating()) {
      return op == Op.DIV && b instanceof Const divisor ? byReciprocal(a, divisor) : null;
    }
    if (a.equals(b)) {
      return switch (op) {
        case AND, OR, MIN, MAX -> a;
        case SUB, XOR, LT -> Const.zero(type);
        case EQ, LE -> new Const(type, 1);
        default -> null;
      };
    }
    if (op == Op.LT || op == Op.LE) {
      Expr pushed = Comparisons.throughSelect(op, a, b);
      return pushed != null ? pushed : BitAlgebra.order(op, type, a, b);
    }
    return b instanceof Const constant ? withConstant(op, type, a, constant) : general(op, a, b);
  }

  /** Dividing by a power of two rounds as multiplying by its reciprocal does. */
  private static @Nullable Expr byReciprocal(Expr a, Const divisor) {
    double value = Arithmetic.toDouble(a.type().lane(), divisor.bits());
    int exponent = Math.getExponent(value);
    boolean exact = Math.abs(exponent) < Float.MAX_EXPONENT && value == Math.scalb(1.0, exponent);
    return exact ? Exprs.mul(a, Const.floating(a.type(), 1 / value)) : null;
  }

  private static @Nullable Expr withConstant(Op op, Type type, Expr a, Const b) {
    long value = b.bits();
    boolean allOnes = value == b.type().lane().wrap(-1);
    boolean associative =
        op == Op.ADD || op == Op.MUL || op == Op.AND || op == Op.OR || op == Op.MIN || op == Op.MAX;
    if (associative && a.is(op) && a.arg(1) instanceof Const inner) {
      return Exprs.of(op, a.arg(0), Exprs.of(op, inner, b));
    }
    return switch (op) {
      case ADD -> value == 0 ? a : null;
      case SHL, SHR, USHR -> BitAlgebra.shift(op, a, b);
      case SUB -> add(a, -value);
      case MUL -> value == 0 ? b : value == 1 ? a : null;
      case DIV -> value == 1 ? a : null;
      case AND -> value == 0 ? b : BitAlgebra.mask(a, b);
      case OR -> value == 0 ? a : allOnes ? b : null;
      case XOR -> value == 0 ? a : allOnes ? not(a) : null;
      case EQ -> equality(type, a, b);
      default -> null;
    };
  }

  private static @Nullable Expr equality(Type type, Expr a, Const b) {
    if (a.type().lane() == Prim.BOOL) {
      return b.bits() == 0 ? not(a) : a;
    }
    if (a.is(Op.CONVERT) && a.arg(0).type().lane() == Prim.BOOL) {
      return b.bits() == 0 ? not(a.arg(0)) : b.bits() == 1 ? a.arg(0) : Const.zero(type);
    }
    if (a.is(Op.SELECT) && (a.arg(1) instanceof Const || a.arg(2) instanceof Const)) {
      Expr whenTrue = Exprs.eq(a.arg(1), b);
      Expr whenFalse = Exprs.eq(a.arg(2), b);
      boolean simpler = !whenTrue.is(Op.EQ) && !whenFalse.is(Op.EQ);
      if (simpler) {
        return select(a.arg(0), whenTrue, whenFalse);
      }
    }
    return Comparisons.throughSelect(Op.EQ, a, b);
  }

  private static @Nullable Expr general(Op op, Expr a, Expr b) {
    if (op == Op.ADD || op == Op.SUB) {
      if (a.is(Op.ADD) && a.arg(1) instanceof Const) {
        return add(Exprs.of(op, a.arg(0), b), a.arg(1));
      }
      if (b.is(Op.ADD) && b.arg(1) instanceof Const offset) {
        return add(Exprs.of(op, a, b.arg(0)), op == Op.ADD ? offset.bits() : -offset.bits());
      }
    }
    if (op == Op.SUB && a.is(Op.ADD) && a.args().contains(b)) {
      return a.arg(a.arg(0).equals(b) ? 1 : 0);
    }
    if (op == Op.ADD && b.is(Op.SUB) && b.arg(1).equals(a)) {
      return b.arg(0);
    }
    if ((op == Op.AND || op == Op.OR) && a.type().lane() == Prim.BOOL) {
      return not(a).equals(b)
          ? new Const(a.type(), op == Op.OR ? 1 : 0)
          : Comparisons.combine(op, a, b);
    }
    return null;
  }

  private static @Nullable Expr choice(Expr condition, Expr a, Expr b) {
    if (condition instanceof Const constant) {
      return constant.bits() != 0 ? a : b;
    }
    if (a.equals(b)) {
      return a;
    }
    if (condition.is(Op.NOT)) {
      return select(condition.arg(0), b, a);
    }
    if (a.is(Op.SELECT) && a.arg(0).equals(condition)) {
      return select(condition, a.arg(1), b);
    }
    if (b.is(Op.SELECT) && b.arg(0).equals(condition)) {
      return select(condition, a, b.arg(2));
    }
    if (a.type().isReference()) {
      return null;
    }
    if (a.type().lane() != Prim.BOOL) {
      return Comparisons.extremum(condition, a, b);
    }
    if (a instanceof Const constant) {
      return constant.bits() != 0 ? or(condition, b) : and(not(condition), b);
    }
    if (b instanceof Const constant) {
      return constant.bits() != 0 ? or(not(condition), a) : and(condition, a);
    }
    return null;
  }
}
