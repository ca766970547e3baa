package dev.loopopt.vector;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.vector.Vectorizer.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Random {@code int} arithmetic on narrow elements must not change in narrow lanes. */
class NarrowingTest {
  private static final int CASES = Integer.getInteger("cases", 400);
  private static final List<Prim> ELEMENTS = List.of(Prim.BYTE, Prim.SHORT, Prim.CHAR);
  private static final List<Op> BINARY =
      List.of(Op.ADD, Op.ADD, Op.SUB, Op.MUL, Op.AND, Op.OR, Op.XOR, Op.MIN, Op.MAX);
  private static final int[] CONSTANTS = {
    0, 1, -1, 3, 127, 128, -128, 255, 256, -200, 32767, -32768, 65535, 65536
  };

  @Test
  void randomExpressionsKeepTheirValues() {
    int narrow = 0;
    for (int seed = 0; seed < CASES; seed++) {
      Random random = new Random(seed * 1_000_003L);
      Sketch sketch = new Sketch(s -> use(s, random));
      Body code = sketch.check(new Request(new AnyTarget(32, true), 1, false), 33, 70, 71);
      narrow += Walk.all(code, Loop.class).get(0).counted().step() > 8 ? 1 : 0;
    }
    assertTrue(narrow > CASES / 2, narrow + " cases were narrowed");
  }

  private static void use(Sketch s, Random random) {
    List<Expr> leaves = new ArrayList<>();
    Prim element = ELEMENTS.get(Math.max(0, random.nextInt(4) - 1));
    for (int k = 0; k < 2; k++) {
      leaves.add(
          element == Prim.BYTE && random.nextBoolean() ? s.unsignedByte() : s.element(element));
    }
    leaves.add(random.nextInt(4) == 0 ? s.scalar(Prim.INT) : leaves.get(0));
    Expr value = expression(leaves, 1 + random.nextInt(3), random);
    if (random.nextBoolean()) {
      s.output(element, value);
    } else {
      Var total = s.carried(random.nextBoolean() ? Prim.INT : Prim.LONG);
      Op op = BINARY.get(random.nextInt(BINARY.size()));
      s.next(
          total,
          Exprs.of(op == Op.MUL ? Op.ADD : op, total, Exprs.convert(value, total.type().lane())));
    }
  }

  private static Expr expression(List<Expr> leaves, int depth, Random random) {
    if (depth == 0) {
      return leaves.get(random.nextInt(leaves.size()));
    }
    Expr a = expression(leaves, depth - 1, random);
    Expr b =
        random.nextInt(3) == 0
            ? Const.of(CONSTANTS[random.nextInt(CONSTANTS.length)])
            : expression(leaves, random.nextInt(depth), random);
    return switch (random.nextInt(10)) {
      case 0, 1 -> {
        Op shift = List.of(Op.SHL, Op.SHR, Op.USHR).get(random.nextInt(3));
        yield Vectors.with(shift, a, random.nextBoolean() ? 1 : random.nextInt(32));
      }
      case 2 -> Exprs.of(List.of(Op.ABS, Op.NEG, Op.NOT, Op.BIT_COUNT).get(random.nextInt(4)), a);
      case 3, 4 -> {
        Op compare = List.of(Op.LT, Op.LE, Op.EQ).get(random.nextInt(3));
        Expr test = random.nextBoolean() ? Exprs.of(compare, a, b) : Exprs.of(compare, b, a);
        yield Exprs.select(test, expression(leaves, 0, random), Const.of(random.nextInt(3)));
      }
      case 5 -> Vectors.with(random.nextBoolean() ? Op.DIV : Op.REM, a, 1L + random.nextInt(300));
      default -> Exprs.of(BINARY.get(random.nextInt(BINARY.size())), a, b);
    };
  }
}
