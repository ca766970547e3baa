package dev.loopopt.bytecode.emit;

import static dev.loopopt.ir.Exprs.add;
import static dev.loopopt.ir.Exprs.and;
import static dev.loopopt.ir.Exprs.convert;
import static dev.loopopt.ir.Exprs.sub;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Restates the operations that Java lacks, such as a sum of bytes, in a wider type that has them.
 */
final class Widening {
  private Widening() {}

  /** An equal expression, or null if Java has the operation at this type. */
  static @Nullable Expr restate(Apply source) {
    Op op = source.op();
    Prim type = source.type().lane();
    if (op == Op.SATURATE) {
      return clamp(source.arg(0), type);
    }
    if (op == Op.TRUNCATE) {
      Expr real = source.arg(0);
      Expr fits = Exprs.lt(Exprs.of(Op.ABS, real), Const.floating(real.type(), 0x1p31));
      return Exprs.select(fits, convert(real, type), Const.of(Integer.MIN_VALUE));
    }
    Prim wide = widened(op, type);
    if (wide == null) {
      return null;
    }
    List<Expr> args = new ArrayList<>();
    for (Expr arg : source.args()) {
      args.add(convert(arg, wide));
    }
    return convert(
        type.isFloating() ? Apply.of(op, wide, args) : integer(op, type, wide, args), type);
  }

  private static @Nullable Prim widened(Op op, Prim type) {
    boolean narrow = Conversions.onStack(type) != type;
    return switch (op) {
      case CONVERT, ROUND, REINTERPRET, AND, OR, XOR -> null;
      case MUL_HIGH -> type == Prim.LONG ? null : narrow ? Prim.INT : Prim.LONG;
      case ADD_SATURATED, SUB_SATURATED, AVERAGE -> narrow ? Prim.INT : Prim.LONG;
      case SQRT, FLOOR, CEIL, RINT -> type == Prim.FLOAT ? Prim.DOUBLE : null;
      default -> narrow ? Prim.INT : null;
    };
  }

  private static Expr integer(Op op, Prim type, Prim wide, List<Expr> args) {
    Expr a = args.get(0);
    Expr b = args.get(args.size() - 1);
    int width = type.bits();
    Expr unsigned = and(a, new Const(wide, -1L >>> (Long.SIZE - width)));
    Expr count = and(b, new Const(wide, width - 1L));
    return switch (op) {
      case SHL, SHR -> Exprs.of(op, a, count);
      case USHR -> Exprs.of(op, unsigned, count);
      case ROTATE_LEFT ->
          Exprs.or(
              Exprs.of(Op.SHL, a, count), Exprs.of(Op.USHR, unsigned, sub(Const.of(width), count)));
      case BIT_COUNT -> Exprs.of(op, unsigned);
      case LEADING_ZEROS -> add(Exprs.of(op, unsigned), (long) width - Integer.SIZE);
      case TRAILING_ZEROS -> Exprs.min(Exprs.of(op, a), Const.of(width));
      case REVERSE_BYTES -> Exprs.of(Op.SHR, Exprs.of(op, a), Const.of(Integer.SIZE - width));
      case MUL_HIGH -> Exprs.of(Op.SHR, Exprs.mul(a, b), new Const(wide, width));
      case ADD_SATURATED -> clamp(add(a, b), type);
      case SUB_SATURATED -> clamp(sub(a, b), type);
      case AVERAGE -> Exprs.of(Op.SHR, add(add(a, b), 1), new Const(wide, 1));
      default -> Apply.of(op, wide, args);
    };
  }

  private static Expr clamp(Expr value, Prim to) {
    Prim wide = Conversions.onStack(value.type().lane());
    Expr clamped = convert(value, wide);
    if (to.bits() < wide.bits()) {
      clamped = Exprs.max(Exprs.min(clamped, new Const(wide, to.max())), new Const(wide, to.min()));
    }
    return convert(clamped, to);
  }
}
