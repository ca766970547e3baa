package dev.loopopt.bytecode.lift.jdk;

import static dev.loopopt.ir.Exprs.add;
import static dev.loopopt.ir.Exprs.and;
import static dev.loopopt.ir.Exprs.between;
import static dev.loopopt.ir.Exprs.convert;
import static dev.loopopt.ir.Exprs.eq;
import static dev.loopopt.ir.Exprs.lt;
import static dev.loopopt.ir.Exprs.ne;
import static dev.loopopt.ir.Exprs.select;

import dev.loopopt.bytecode.lift.structure.Branches;
import dev.loopopt.bytecode.lift.structure.Graph;
import dev.loopopt.bytecode.lift.structure.Operand;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The static methods of {@code Integer}, {@code Double} and the other wrappers, on primitives. */
final class BoxMethods {
  private BoxMethods() {}

  /** {@code type} is what the method's class wraps. Null if there is no model. */
  static @Nullable Operand call(Graph graph, Prim type, String name, List<Expr> args) {
    Expr a = args.get(0);
    Expr b = args.get(args.size() - 1);
    if (name.equals("compare") && (type == Prim.INT || type == Prim.LONG)) {
      return Branches.compare(a, b, true);
    } else if (name.equals("compareUnsigned") && (type == Prim.INT || type == Prim.LONG)) {
      return Branches.compare(signed(a), signed(b), true);
    } else if (name.equals("signum")) {
      return Branches.compare(a, Const.zero(type), true);
    } else if (name.equals("compare") && type.isFloating()) {
      return Branches.compare(ordered(a), ordered(b), true);
    }
    Expr result =
        switch (name) {
          case "min" -> Exprs.min(a, b);
          case "max" -> Exprs.max(a, b);
          case "sum" -> add(a, b);
          default -> type.isFloating() ? floating(type, name, a) : integer(graph, type, name, a, b);
        };
    return result == null ? null : Operand.of(result);
  }

  /** The integer type as wide as a floating-point one. */
  static Prim bitsType(Type floating) {
    return floating == Prim.FLOAT ? Prim.INT : Prim.LONG;
  }

  static Expr rawBits(Expr floating) {
    return Exprs.apply(Op.REINTERPRET, bitsType(floating.type()), floating);
  }

  private static @Nullable Expr floating(Prim type, String name, Expr a) {
    Const infinity = Const.floating(type, Double.POSITIVE_INFINITY);
    return switch (name) {
      case "isNaN" -> ne(a, a);
      case "isInfinite" -> eq(Exprs.of(Op.ABS, a), infinity);
      case "isFinite" -> lt(Exprs.of(Op.ABS, a), infinity);
      case "floatToRawIntBits", "doubleToRawLongBits" -> rawBits(a);
      case "floatToIntBits", "doubleToLongBits" -> canonicalBits(a);
      case "intBitsToFloat", "longBitsToDouble" -> Exprs.apply(Op.REINTERPRET, type, a);
      default -> null;
    };
  }

  private static @Nullable Expr integer(Graph graph, Prim type, String name, Expr a, Expr b) {
    Expr count = convert(b, a.type().lane());
    return switch (name) {
      case "bitCount" -> convert(Exprs.of(Op.BIT_COUNT, a), Prim.INT);
      case "numberOfLeadingZeros" -> convert(Exprs.of(Op.LEADING_ZEROS, a), Prim.INT);
      case "numberOfTrailingZeros" -> convert(Exprs.of(Op.TRAILING_ZEROS, a), Prim.INT);
      case "lowestOneBit" -> and(a, Exprs.of(Op.NEG, a));
      case "highestOneBit" ->
          and(a, Exprs.of(Op.USHR, new Const(type, type.min()), Exprs.of(Op.LEADING_ZEROS, a)));
      case "rotateLeft" -> Exprs.of(Op.ROTATE_LEFT, a, count);
      case "rotateRight" -> Exprs.of(Op.ROTATE_LEFT, a, Exprs.of(Op.NEG, count));
      case "reverseBytes" -> Exprs.of(Op.REVERSE_BYTES, convert(a, type));
      case "toUnsignedInt" -> unsigned(a, type, Prim.INT);
      case "toUnsignedLong" -> unsigned(a, type, Prim.LONG);
      case "divideUnsigned", "remainderUnsigned" -> {
        if (type != Prim.INT) {
          yield null;
        }
        graph.checkDivisor(b);
        Op op = name.equals("divideUnsigned") ? Op.DIV : Op.REM;
        yield convert(
            Exprs.of(op, unsigned(a, type, Prim.LONG), unsigned(b, type, Prim.LONG)), type);
      }
      case "isHighSurrogate" ->
          between(a, Character.MIN_HIGH_SURROGATE, Character.MAX_HIGH_SURROGATE);
      case "isLowSurrogate" -> between(a, Character.MIN_LOW_SURROGATE, Character.MAX_LOW_SURROGATE);
      case "isSurrogate" -> between(a, Character.MIN_SURROGATE, Character.MAX_SURROGATE);
      default -> type == Prim.CHAR ? AsciiMethods.call(graph, name, a, b) : null;
    };
  }

  /** The low bits of {@code value} that a {@code narrow} holds, as a {@code wide}. */
  static Expr unsigned(Expr value, Prim narrow, Prim wide) {
    return and(convert(value, wide), new Const(wide, (1L << narrow.bits()) - 1));
  }

  /** A number whose signed order is the unsigned order of {@code value}. */
  private static Expr signed(Expr value) {
    return Exprs.of(Op.XOR, value, new Const(value.type(), value.type().lane().min()));
  }

  /** An integer in the order of {@code Double.compare}: -0.0 before 0.0, and NaN last. */
  private static Expr ordered(Expr floating) {
    Expr bits = canonicalBits(floating);
    Prim type = bits.type().lane();
    Expr sign = Exprs.of(Op.SHR, bits, new Const(type, type.bits() - 1L));
    return Exprs.of(Op.XOR, bits, and(sign, new Const(type, type.max())));
  }

  /** The bits, with one pattern for every NaN. */
  static Expr canonicalBits(Expr floating) {
    Const nan =
        new Const(bitsType(floating.type()), Const.floating(floating.type(), Double.NaN).bits());
    return select(eq(floating, floating), rawBits(floating), nan);
  }
}
