package dev.loopopt.bytecode.lift.jdk;

import static dev.loopopt.ir.Exprs.add;
import static dev.loopopt.ir.Exprs.and;
import static dev.loopopt.ir.Exprs.convert;
import static dev.loopopt.ir.Exprs.eq;
import static dev.loopopt.ir.Exprs.le;
import static dev.loopopt.ir.Exprs.lt;
import static dev.loopopt.ir.Exprs.mul;
import static dev.loopopt.ir.Exprs.or;
import static dev.loopopt.ir.Exprs.select;
import static dev.loopopt.ir.Exprs.sub;

import dev.loopopt.bytecode.lift.structure.Graph;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt.Check.Reason;
import dev.loopopt.ir.Type;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The methods of {@code Math} and {@code StrictMath} whose results are specified exactly. */
final class MathMethods {
  private MathMethods() {}

  /**
   * The result, perhaps wider than the method's; null if there is no model.
   *
   * @param isMath false for {@code StrictMath}, whose elementary functions are other functions
   */
  static @Nullable Expr call(Graph graph, String name, List<Expr> args, boolean isMath) {
    Expr a = args.get(0);
    Type type = a.type();
    Expr b = convert(args.get(args.size() - 1), type.lane());
    if (name.equals("pow") && b.equals(Const.floating(Prim.DOUBLE, 2))) {
      // The JDK's own first step, in its Java code and in HotSpot's stub and compiler alike.
      return mul(a, a);
    }
    return switch (name) {
      case "abs", "min", "max", "sqrt", "floor", "ceil", "rint", "fma" ->
          Exprs.apply(named(name), type, args);
      case "exp", "log", "log10", "sin", "cos", "tan", "tanh", "pow" ->
          isMath ? Exprs.apply(named(name), type, args) : null;
      case "round" -> Exprs.apply(Op.ROUND, BoxMethods.bitsType(type), a);
      case "signum" ->
          select(
              lt(Const.zero(type), a),
              Const.floating(type, 1),
              select(lt(a, Const.zero(type)), Const.floating(type, -1), a));
      case "copySign" -> isMath ? copySign(a, b) : null;
      case "multiplyHigh" -> Exprs.of(Op.MUL_HIGH, a, b);
      case "multiplyFull" -> mul(convert(a, Prim.LONG), convert(b, Prim.LONG));
      case "floorDiv", "floorMod" -> floored(graph, a, b, name.equals("floorMod"));
      case "addExact" -> sum(graph, a, b);
      case "incrementExact" -> sum(graph, a, new Const(type, 1));
      case "decrementExact" -> sum(graph, a, new Const(type, -1));
      case "subtractExact" -> difference(graph, a, b);
      case "negateExact" -> difference(graph, Const.zero(type), a);
      case "multiplyExact" -> product(graph, a, b);
      case "toIntExact" -> toInt(graph, a);
      default -> null;
    };
  }

  private static Op named(String name) {
    return Op.valueOf(name.toUpperCase(Locale.ROOT));
  }

  private static Expr copySign(Expr magnitude, Expr sign) {
    Prim bits = BoxMethods.bitsType(magnitude.type());
    Expr combined =
        or(
            and(BoxMethods.rawBits(magnitude), new Const(bits, bits.max())),
            and(BoxMethods.rawBits(sign), new Const(bits, bits.min())));
    return Exprs.apply(Op.REINTERPRET, magnitude.type(), combined);
  }

  private static Expr floored(Graph graph, Expr a, Expr b, boolean wantsRemainder) {
    graph.checkDivisor(b);
    Const zero = Const.zero(a.type());
    if (b instanceof Const divisor && divisor.bits() > 0 && Long.bitCount(divisor.bits()) == 1) {
      Const shift = new Const(a.type(), Long.numberOfTrailingZeros(divisor.bits()));
      return wantsRemainder ? and(a, add(b, -1)) : Exprs.of(Op.SHR, a, shift);
    }
    Expr remainder = Exprs.of(Op.REM, a, b);
    Expr roundedUp = select(lt(b, zero), lt(zero, remainder), lt(remainder, zero));
    Expr quotient = Exprs.of(Op.DIV, a, b);
    return wantsRemainder
        ? select(roundedUp, add(remainder, b), remainder)
        : select(roundedUp, add(quotient, -1), quotient);
  }

  private static Expr sum(Graph graph, Expr a, Expr b) {
    if (a.type() == Prim.INT) {
      toInt(graph, add(convert(a, Prim.LONG), convert(b, Prim.LONG)));
    } else {
      checkSign(graph, and(xor(a, add(a, b)), xor(b, add(a, b))));
    }
    return add(a, b);
  }

  private static Expr difference(Graph graph, Expr a, Expr b) {
    if (a.type() == Prim.INT) {
      toInt(graph, sub(convert(a, Prim.LONG), convert(b, Prim.LONG)));
    } else {
      checkSign(graph, and(xor(a, b), xor(a, sub(a, b))));
    }
    return sub(a, b);
  }

  private static Expr product(Graph graph, Expr a, Expr b) {
    if (a.type() == Prim.INT) {
      toInt(graph, mul(convert(a, Prim.LONG), convert(b, Prim.LONG)));
    } else {
      Expr sign = Exprs.of(Op.SHR, mul(a, b), Const.ofLong(Long.SIZE - 1));
      checkFits(graph, eq(Exprs.of(Op.MUL_HIGH, a, b), sign));
    }
    return mul(a, b);
  }

  private static Expr toInt(Graph graph, Expr wide) {
    checkFits(graph, Exprs.between(wide, Integer.MIN_VALUE, Integer.MAX_VALUE));
    return wide;
  }

  private static void checkSign(Graph graph, Expr negativeOnOverflow) {
    checkFits(graph, le(Const.ofLong(0), negativeOnOverflow));
  }

  private static void checkFits(Graph graph, Expr condition) {
    graph.check(condition, Reason.THROW, "an overflow in exact arithmetic");
  }

  private static Expr xor(Expr a, Expr b) {
    return Exprs.of(Op.XOR, a, b);
  }
}
