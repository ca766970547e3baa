package dev.loopopt.ir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.ir.text.Parser;
import dev.loopopt.ir.text.Printer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlgebraTest {
  private static final long[] EDGES = {
    0,
    1,
    -1,
    2,
    8,
    31,
    32,
    127,
    128,
    255,
    256,
    65535,
    Integer.MIN_VALUE,
    Integer.MAX_VALUE,
    Long.MIN_VALUE
  };
  private static final double[] REALS = {0, -0.0, 1, 2, 0.5, Double.NaN, Double.MIN_VALUE};
  private static final List<Prim> TYPES =
      List.of(Prim.INT, Prim.INT, Prim.LONG, Prim.BYTE, Prim.CHAR, Prim.DOUBLE);
  private static final List<Op> ON_REALS = List.of(Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.MIN, Op.MAX);
  private static final List<Op> ON_BITS = List.of(Op.AND, Op.OR, Op.XOR, Op.SHL, Op.SHR, Op.USHR);

  private final Random random = new Random(1);
  private final List<Expr> parts = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          select(a < b, a, b); min(a, b)
          select(a <= b, b, a); max(a, b)
          select(a < 256, a, 255); min(a, 255)
          select(a < 0, 0, select(255 < a, 255, a)); max(min(a, 255), 0)
          select(a < 0, neg(a), a); abs(a)
          select(x < y, x, y); select(x < y, x, y)
          select(a < b, -1, select(a == b, 0, 1)) <= 0; a <= b
          0 < select(a < b, -1, select(a == b, 0, 1)); b < a
          0 <= select(y < x, 1, select(x == y, 0, -1)); y <= x
          select(y < x, 1, select(x == y, 0, -1)) < 0; !(y <= x)
          a >>> 24 & 255; a >>> 24
          a << 33; a << 1
          (a & 15) < 16; true
          convert(byte: a & 255); convert(byte: a)
          x / 4.0; x * 0.25
          x / 3.0; x / 3.0
          """)
  void simplifies(String written, String expected) {
    String text = "routine f(a: int, b: int, x: double, y: double) { yield " + written + " }";
    assertEquals(expected, Printer.print(simplified(Parser.parse(text).body().yields().get(0))));
  }

  @Test
  void keepsTheValueOfRandomExpressions() {
    int changed = 0;
    for (int round = 0; round < Integer.getInteger("loopopt.seeds", 1000); round++) {
      Prim type = pick(TYPES);
      List<Var> variables = List.of(new Var(type, "a"), new Var(type, "b"));
      parts.clear();
      parts.addAll(variables);
      parts.addAll(List.of(constant(type), constant(type)));
      for (int size = 0; size < 8; size++) {
        Expr plain = operation(type);
        parts.add(plain);
        Expr simple = simplified(plain);
        changed += simple.equals(plain) ? 0 : 1;
        for (int input = 0; input < 8; input++) {
          List<Object> values = List.of(value(type), value(type));
          Interpreter interpreter = new Interpreter(null).bind(variables, values);
          assertEquals(
              interpreter.evaluate(plain),
              interpreter.evaluate(simple),
              () -> Printer.print(plain) + " became " + Printer.print(simple) + " on " + values);
        }
      }
    }
    assertTrue(changed > 1000, "only " + changed + " changed");
  }

  private static Expr simplified(Expr plain) {
    return plain instanceof Apply apply
        ? Exprs.apply(
            apply.op(), apply.type(), apply.args().stream().map(AlgebraTest::simplified).toList())
        : plain;
  }

  private Expr operation(Prim type) {
    Expr a = pick(parts);
    Expr b = pick(parts);
    Prim other = pick(TYPES);
    return switch (random.nextInt(8)) {
      case 0 -> exactly(Op.NEG, type, a);
      case 1 -> exactly(Op.CONVERT, type, exactly(Op.CONVERT, other, a));
      case 2 -> {
        Expr first = exactly(Op.CONVERT, other, near(a));
        Expr second = exactly(Op.CONVERT, other, near(b));
        yield exactly(Op.CONVERT, type, exactly(Op.SELECT, other, condition(a, b), first, second));
      }
      case 3, 4 -> exactly(Op.SELECT, type, condition(a, b), near(a), near(b));
      default ->
          exactly(pick(type.isFloating() || random.nextBoolean() ? ON_REALS : ON_BITS), type, a, b);
    };
  }

  private Expr near(Expr value) {
    return switch (random.nextInt(5)) {
      case 0 -> pick(parts);
      case 1 ->
          value instanceof Const known
              ? new Const(known.type(), known.bits() + random.nextInt(3) - 1)
              : value;
      default -> value;
    };
  }

  private Expr condition(Expr a, Expr b) {
    Op relation = pick(List.of(Op.LT, Op.LE, Op.EQ));
    return switch (random.nextInt(7)) {
      case 0 -> exactly(Op.NOT, Prim.BOOL, condition(a, b));
      case 1 -> exactly(pick(List.of(Op.AND, Op.OR)), Prim.BOOL, condition(a, b), condition(a, b));
      case 2, 3 -> exactly(relation, Prim.BOOL, b, a);
      default -> exactly(relation, Prim.BOOL, a, b);
    };
  }

  private static Expr exactly(Op op, Type type, Expr... args) {
    return Apply.of(op, type, List.of(args));
  }

  private Const constant(Prim type) {
    return type.isFloating()
        ? Const.floating(type, REALS[random.nextInt(REALS.length)])
        : new Const(type, EDGES[random.nextInt(EDGES.length)] - (random.nextInt(4) == 0 ? 1 : 0));
  }

  private Object value(Prim type) {
    return Values.boxed(type, constant(type).bits());
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
