package dev.loopopt.x86.selection;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;

/** Exact definitions of operations in terms of simpler ones, for scalars and vectors alike. */
final class Expansions {
  private Expansions() {}

  /** Throws {@link Declined} where there is none. */
  static Expr expand(Apply apply) {
    Type type = apply.type();
    Expr a = apply.arg(0);
    Expr b = apply.args().getLast();
    if (b.type().lane() == Prim.BOOL || type.lane() == Prim.BOOL) {
      return logic(apply, a, b);
    }
    return switch (apply.op()) {
      case NEG -> Raw.of(Op.SUB, Const.zero(type), a);
      case NOT -> Raw.of(Op.XOR, a, -1);
      case ABS ->
          type.lane().isUnsigned()
              ? a
              : Raw.of(Op.SELECT, Raw.of(Op.LT, a, 0), Raw.of(Op.NEG, a), a);
      case MIN -> Raw.of(Op.SELECT, Raw.of(Op.LT, a, b), a, b);
      case MAX -> Raw.of(Op.SELECT, Raw.of(Op.LT, b, a), a, b);
      case SHL, SHR, USHR -> shift(apply, a, b);
      case ROTATE_LEFT ->
          Raw.of(Op.OR, Raw.of(Op.SHL, a, b), Raw.of(Op.USHR, a, Exprs.of(Op.NEG, b)));
      case TRAILING_ZEROS ->
          Raw.of(Op.BIT_COUNT, Raw.of(Op.AND, Raw.of(Op.NOT, a), Raw.of(Op.ADD, a, -1)));
      case LEADING_ZEROS -> leadingZeros(a);
      case ROUND -> round(a, type.lane());
      case SATURATE -> Raw.convert(clamp(a, type.lane()), type.lane());
      case AVERAGE, ADD_SATURATED, SUB_SATURATED -> withoutOverflow(apply, a, b);
      case BIT_COUNT -> Raw.convert(Raw.of(Op.BIT_COUNT, unsignedInt(a)), type.lane());
      case REVERSE_BYTES -> Raw.of(Op.ROTATE_LEFT, a, 8);
      case MUL_HIGH -> {
        Expr product = Raw.of(Op.MUL, Raw.convert(a, Prim.LONG), Raw.convert(b, Prim.LONG));
        yield Raw.convert(Raw.of(Op.SHR, product, type.lane().bits()), type.lane());
      }
      default -> throw Values.unsupported(apply);
    };
  }

  /** Operations from or to {@code BOOL}. */
  private static Expr logic(Apply apply, Expr a, Expr b) {
    Type type = apply.type();
    return switch (apply.op()) {
      case EQ -> Raw.of(Op.NOT, Raw.of(Op.XOR, a, b));
      case LT -> Raw.of(Op.AND, Raw.of(Op.NOT, a), b);
      case LE -> Raw.of(Op.OR, Raw.of(Op.NOT, a), b);
      case MIN -> Raw.of(Op.AND, a, b);
      case MAX -> Raw.of(Op.OR, a, b);
      case SELECT -> {
        Expr when = a.type().equals(type) ? a : Raw.as(Op.BROADCAST, type, a);
        Expr otherwise = Raw.of(Op.AND, Raw.of(Op.NOT, when), b);
        yield Raw.of(Op.OR, Raw.of(Op.AND, when, apply.arg(1)), otherwise);
      }
      case CONVERT -> convertBoolean(a, type);
      case SHUFFLE -> {
        Expr first = Raw.convert(a, Prim.BYTE);
        Expr second = Raw.convert(apply.arg(1), Prim.BYTE);
        yield Raw.convert(
            Raw.as(Op.SHUFFLE, type.withLane(Prim.BYTE), first, second, b), Prim.BOOL);
      }
      case EXTRACT -> {
        Expr bits = Raw.as(Op.MASK_BITS, Prim.LONG, a);
        yield Raw.convert(Raw.of(Op.USHR, bits, Exprs.convert(b, Prim.LONG)), Prim.BOOL);
      }
      default -> throw Values.unsupported(apply);
    };
  }

  private static Expr convertBoolean(Expr value, Type to) {
    Prim from = value.type().lane();
    if (from == to.lane()) {
      return value;
    } else if (from == Prim.BOOL) {
      Const one = to.lane().isFloating() ? Const.floating(to, 1) : new Const(to, 1);
      return Raw.of(Op.SELECT, value, one, Const.zero(to));
    }
    Expr integer = from.isFloating() ? Raw.convert(value, Prim.INT) : value;
    return Raw.of(Op.NOT, Raw.of(Op.EQ, Raw.of(Op.AND, integer, 1), 0));
  }

  private static Expr shift(Apply shift, Expr value, Expr count) {
    Type type = shift.type();
    Prim lane = type.lane();
    if (type instanceof Prim) {
      Expr wide = shift.is(Op.USHR) ? unsignedInt(value) : Raw.convert(value, Prim.INT);
      Expr places = Exprs.and(Exprs.convert(count, Prim.INT), Const.of(lane.bits() - 1));
      return Raw.convert(Raw.of(shift.op(), wide, places), lane);
    } else if (shift.is(Op.SHR) && !lane.isUnsigned() && lane != Prim.SHORT) {
      Expr sign = Exprs.of(Op.USHR, new Const(type, lane.min()), count);
      return Raw.of(Op.SUB, Raw.of(Op.XOR, Raw.of(Op.USHR, value, count), sign), sign);
    }
    Expr result = value;
    for (int places = 1; places < lane.bits(); places *= 2) {
      Expr stays = Raw.of(Op.EQ, Raw.of(Op.AND, count, places), 0);
      result = Raw.of(Op.SELECT, stays, result, Raw.of(shift.op(), result, places));
    }
    return result;
  }

  private static Expr unsignedInt(Expr narrow) {
    long ones = (1L << narrow.type().lane().bits()) - 1;
    return Raw.of(Op.AND, Raw.convert(narrow, Prim.INT), ones);
  }

  private static Expr leadingZeros(Expr value) {
    Expr smeared = value;
    for (int places = 1; places < value.type().lane().bits(); places *= 2) {
      smeared = Raw.of(Op.OR, smeared, Raw.of(Op.USHR, smeared, places));
    }
    return Raw.of(Op.BIT_COUNT, Raw.of(Op.NOT, smeared));
  }

  /** Adding a half first would round twice. */
  private static Expr round(Expr value, Prim to) {
    Type type = value.type();
    Expr floor = Raw.of(Op.FLOOR, value);
    Expr up = Raw.of(Op.LE, Const.floating(type, 0.5), Raw.of(Op.SUB, value, floor));
    Expr next = Raw.of(Op.ADD, floor, Const.floating(type, 1));
    return Raw.convert(Raw.of(Op.SELECT, up, next, floor), to);
  }

  private static Expr clamp(Expr value, Prim to) {
    Prim from = value.type().lane();
    Expr below = to.max() < from.max() ? Raw.of(Op.MIN, value, to.max()) : value;
    return to.min() > from.min() ? Raw.of(Op.MAX, below, to.min()) : below;
  }

  private static Expr withoutOverflow(Apply apply, Expr a, Expr b) {
    Prim lane = apply.type().lane();
    Op op = apply.is(Op.SUB_SATURATED) ? Op.SUB : Op.ADD;
    if (lane == Prim.LONG) {
      throw Values.unsupported(apply);
    } else if (apply.is(Op.AVERAGE)) {
      return Raw.of(Op.SUB, Raw.of(Op.OR, a, b), Raw.of(Op.SHR, Raw.of(Op.XOR, a, b), 1));
    } else if (apply.type() instanceof Prim) {
      Expr exact = Raw.of(op, Raw.convert(a, Prim.LONG), Raw.convert(b, Prim.LONG));
      return Raw.as(Op.SATURATE, lane, exact);
    }
    Expr wrapped = Raw.of(op, a, b);
    Expr signs = Raw.of(Op.XOR, b, op == Op.ADD ? wrapped : a);
    Expr overflows = Raw.of(Op.LT, Raw.of(Op.AND, Raw.of(Op.XOR, a, wrapped), signs), 0);
    Expr limit = Raw.of(Op.XOR, Raw.of(Op.SHR, a, lane.bits() - 1), lane.max());
    return Raw.of(Op.SELECT, overflows, limit, wrapped);
  }
}
