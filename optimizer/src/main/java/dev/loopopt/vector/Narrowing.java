package dev.loopopt.vector;

import static dev.loopopt.ir.Exprs.convert;
import static dev.loopopt.vector.Vectors.with;

import dev.loopopt.analysis.Intervals;
import dev.loopopt.analysis.Intervals.Interval;
import dev.loopopt.analysis.Reductions;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites scalar expressions so that no varying part is wider than a lane. Sums, products and
 * bitwise operations need only their operands' low bits. Comparisons, right shifts and extremes
 * need operands whose whole range fits. Each method returns null where it finds no exact form.
 */
final class Narrowing {
  private final int bits;
  private final Var index;
  private final Divergence divergence;
  private final Intervals intervals;
  private final Prim signed;

  /** The integer types of a lane's width. */
  private final List<Prim> types;

  private final Map<Expr, Optional<Expr>> lowBits = new HashMap<>();

  Narrowing(int bits, Var index, Divergence divergence, Intervals intervals) {
    this.bits = bits;
    this.index = index;
    this.divergence = divergence;
    this.intervals = intervals;
    this.signed = Vectors.integer(bits);
    this.types = bits > 16 ? List.of(signed) : List.of(signed, bits == 8 ? Prim.UBYTE : Prim.CHAR);
  }

  /** An operation whose result fits a lane and whose operands do not, on narrower operands. */
  @Nullable Expr narrowed(Apply operation) {
    Expr operand = operation.arg(0);
    Prim result = operation.type().lane();
    if (!operand.type().lane().isInteger()) {
      return null;
    }
    if (operation.op().form() == Op.Form.COMPARE) {
      return compared(operation.op(), operand, operation.arg(1));
    }
    if (!operation.is(Op.CONVERT)) {
      return null;
    }
    Expr narrow = result.isFloating() ? exact(operand) : low(operand, signed);
    return narrow == null ? null : convert(narrow, result);
  }

  /** The same integer value in a type that fits a lane. */
  @Nullable Expr exact(Expr value) {
    for (Prim type : types) {
      if (fits(value, type)) {
        return low(value, type);
      }
    }
    return null;
  }

  /** The same integer value in {@code type}. */
  @Nullable Expr exact(Expr value, Prim type) {
    return fits(value, type) ? low(value, type) : null;
  }

  /** The low bits of an integer, in a type no wider than a lane. */
  @Nullable Expr low(Expr value, Prim type) {
    if (!divergence.varies(value) || value.type().lane().bits() <= bits || value.equals(index)) {
      return convert(value, type);
    }
    Optional<Expr> found = lowBits.get(value);
    if (found == null) {
      found = Optional.ofNullable(value instanceof Apply apply ? lowOperation(apply) : null);
      lowBits.put(value, found);
    }
    return found.isPresent() ? convert(found.get(), type) : null;
  }

  private boolean fits(Expr value, Prim type) {
    return intervals.of(value).fits(type);
  }

  private @Nullable Expr lowOperation(Apply apply) {
    Expr a = apply.arg(0);
    return switch (apply.op()) {
      case CONVERT -> a.type().lane().isFloating() ? null : low(a, signed);
      case NEG, NOT -> {
        Expr operand = low(a, signed);
        yield operand == null ? null : Exprs.of(apply.op(), operand);
      }
      case ADD, SUB, MUL, AND, OR, XOR ->
          both(apply.op(), low(a, signed), low(apply.arg(1), signed));
      case SELECT -> chosen(a, low(apply.arg(1), signed), low(apply.arg(2), signed));
      case SHL, SHR, USHR -> shifted(apply);
      case MIN, MAX -> extreme(apply);
      case ABS -> magnitude(a);
      case BIT_COUNT -> {
        Expr operand = intervals.of(a).isNonNegative() ? exact(a) : null;
        yield operand == null ? null : Exprs.of(Op.BIT_COUNT, operand);
      }
      default -> null;
    };
  }

  private static @Nullable Expr both(Op op, @Nullable Expr a, @Nullable Expr b) {
    return a == null || b == null ? null : Exprs.of(op, a, b);
  }

  private static @Nullable Expr chosen(Expr condition, @Nullable Expr a, @Nullable Expr b) {
    return a == null || b == null ? null : Exprs.select(condition, a, b);
  }

  private @Nullable Expr extreme(Apply apply) {
    for (Prim type : types) {
      Expr narrow = fits(apply, type) ? clamped(apply, type) : null;
      if (narrow != null) {
        return narrow;
      }
    }
    return null;
  }

  /** The value clamped to the range of a type. Clamping keeps order, so it passes extremes. */
  private @Nullable Expr clamped(Expr value, Prim type) {
    if (!divergence.varies(value)) {
      return convert(with(Op.MIN, with(Op.MAX, value, type.min()), type.max()), type);
    }
    if (value.is(Op.MIN) || value.is(Op.MAX)) {
      Op op = ((Apply) value).op();
      Expr a = clamped(value.arg(0), type);
      Expr b = clamped(value.arg(1), type);
      return Reductions.identity(op, type).equals(b) ? a : both(op, a, b);
    }
    if (fits(value, type)) {
      return low(value, type);
    }
    if (bits > 16 || !(value.is(Op.ADD) || value.is(Op.SUB))) {
      return null;
    }
    Expr left = exact(value.arg(0), type);
    Expr right = value.arg(1);
    boolean adds = value.is(Op.ADD);
    if (right instanceof Const && !fits(right, type)) {
      right = Exprs.of(Op.NEG, right);
      adds = !adds;
    }
    return both(adds ? Op.ADD_SATURATED : Op.SUB_SATURATED, left, exact(right, type));
  }

  private @Nullable Expr magnitude(Expr value) {
    if (fits(value, signed)) {
      Expr narrow = low(value, signed);
      return narrow == null ? null : Exprs.of(Op.ABS, narrow);
    }
    for (Prim type : types) {
      if (value.is(Op.SUB) && fits(value.arg(0), type) && fits(value.arg(1), type)) {
        Expr a = low(value.arg(0), type);
        Expr b = low(value.arg(1), type);
        return both(Op.SUB, both(Op.MAX, a, b), both(Op.MIN, a, b));
      }
    }
    return null;
  }

  private @Nullable Expr shifted(Apply shift) {
    if (!(shift.arg(1) instanceof Const by)) {
      return null;
    }
    Expr value = shift.arg(0);
    int wide = shift.type().lane().bits();
    int count = (int) by.bits() & (wide - 1);
    if (shift.is(Op.SHL)) {
      return count >= bits
          ? Const.zero(signed)
          : both(Op.SHL, low(value, signed), new Const(signed, count));
    }
    // The two right shifts differ only in the top bits of the wide result.
    boolean arithmetic = shift.is(Op.SHR) || count + bits <= wide;
    for (Prim type : types) {
      Expr narrow = null;
      if (fits(value, type) && (arithmetic || type.isUnsigned())) {
        narrow = shiftedRight(low(value, type), count);
      } else if (value.is(Op.MUL)
          && (type.isUnsigned() ? !shift.is(Op.SHR) || intervals.neverWraps(value) : arithmetic)) {
        narrow = shiftedProduct(exact(value.arg(0), type), exact(value.arg(1), type), count);
      } else if (count == 1 && value.is(Op.ADD)) {
        narrow = halvedSum(value, type);
      }
      if (narrow != null) {
        return narrow;
      }
    }
    return count + bits <= wide ? field(value, count) : null;
  }

  /** The bits from {@code first} up of a value that is packed from narrow ones. */
  private @Nullable Expr field(Expr packed, int first) {
    if (packed instanceof Apply pair && (pair.is(Op.OR) || pair.is(Op.XOR) || pair.is(Op.AND))) {
      return both(
          pair.op(),
          low(with(Op.USHR, pair.arg(0), first), signed),
          low(with(Op.USHR, pair.arg(1), first), signed));
    }
    if (packed.is(Op.SHL) && packed.arg(1) instanceof Const by) {
      long up = by.bits() - first;
      return low(with(up < 0 ? Op.USHR : Op.SHL, packed.arg(0), Math.abs(up)), signed);
    }
    return null;
  }

  private @Nullable Expr shiftedRight(@Nullable Expr value, int count) {
    if (value == null) {
      return null;
    }
    boolean unsigned = value.type().lane().isUnsigned();
    return count >= bits && unsigned
        ? Const.zero(value.type())
        : with(unsigned ? Op.USHR : Op.SHR, value, Math.min(count, bits - 1));
  }

  private @Nullable Expr shiftedProduct(@Nullable Expr a, @Nullable Expr b, int count) {
    if (a == null || b == null || count == 0) {
      return null;
    }
    Expr high = Exprs.of(Op.MUL_HIGH, a, b);
    return count >= bits
        ? shiftedRight(high, count - bits)
        : Exprs.or(with(Op.SHL, high, bits - count), with(Op.USHR, Exprs.mul(a, b), count));
  }

  private @Nullable Expr halvedSum(Expr sum, Prim type) {
    boolean roundsUp = Const.is(sum.arg(1), 1) && sum.arg(0).is(Op.ADD);
    Expr pair = roundsUp ? sum.arg(0) : sum;
    Expr a = exact(pair.arg(0), type);
    Expr b = exact(pair.arg(1), type);
    if (a == null || b == null) {
      return null;
    }
    Expr odd = Exprs.of(Op.XOR, a, b);
    if (type.isUnsigned()) {
      Expr average = Exprs.of(Op.AVERAGE, a, b);
      return roundsUp ? average : Exprs.sub(average, with(Op.AND, odd, 1));
    }
    Expr half = with(Op.SHR, odd, 1);
    return roundsUp ? Exprs.sub(Exprs.or(a, b), half) : Exprs.add(Exprs.and(a, b), half);
  }

  private @Nullable Expr compared(Op op, Expr a, Expr b) {
    for (Prim type : types) {
      if (fits(a, type) && fits(b, type)) {
        return both(op, low(a, type), low(b, type));
      }
    }
    boolean boundFirst = !divergence.varies(a);
    Expr bound = boundFirst ? a : b;
    Expr value = boundFirst ? b : a;
    if (divergence.varies(bound)) {
      return null;
    }
    if (value.is(Op.ADD) && value.arg(1) instanceof Const && intervals.neverWraps(value)) {
      Expr moved = Exprs.sub(convert(bound, Prim.LONG), convert(value.arg(1), Prim.LONG));
      if (moved instanceof Const && bound.type() == Prim.INT && fits(moved, Prim.INT)) {
        bound = convert(moved, Prim.INT);
        value = value.arg(0);
      }
    }
    for (Prim type : types) {
      Interval limits = intervals.of(bound);
      boolean inside = type.min() < limits.min() && limits.max() < type.max();
      Expr narrow = inside ? clamped(value, type) : exact(value, type);
      Expr limit = clamped(bound, type);
      if (narrow != null && limit != null) {
        // A bound outside the type's range decides the comparison alone.
        Expr edge = convert(limit, bound.type().lane());
        Expr outcome = boundFirst ? Exprs.of(op, bound, edge) : Exprs.of(op, edge, bound);
        Expr lanewise = boundFirst ? Exprs.of(op, limit, narrow) : Exprs.of(op, narrow, limit);
        return op == Op.LT ? Exprs.or(lanewise, outcome) : Exprs.and(lanewise, outcome);
      }
    }
    return null;
  }
}
