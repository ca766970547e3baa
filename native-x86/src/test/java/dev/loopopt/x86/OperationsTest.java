package dev.loopopt.x86;

import static dev.loopopt.x86.Data.apply;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.x86.machine.Features;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every lanewise operation, type and width against the interpreter. */
class OperationsTest {
  private static final List<Integer> LANES = List.of(1, 2, 4, 8, 16, 32, 64);

  @ParameterizedTest
  @EnumSource(Features.class)
  void arithmeticAndComparisons(Features features) {
    Machine machine = new Machine(features);
    int checked = 0;
    for (Op op : Op.values()) {
      for (Prim lane : Prim.values()) {
        boolean compares = op.form() == Op.Form.COMPARE;
        Prim result = compares ? Prim.BOOL : lane;
        Prim[] operands = Collections.nCopies(Math.max(op.arity(), 1), lane).toArray(Prim[]::new);
        if ((compares || op.form() == Op.Form.SAME) && isTyped(op, result, operands)) {
          Batch batch = new Batch(machine, result, operands);
          for (int lanes : LANES) {
            batch.add(lanes, args -> Apply.of(op, Data.type(result, lanes), args));
          }
          if (op.arity() == 2) {
            addUniformOperands(batch, op, result, lane);
          }
          checked += batch.check(op.toString());
        }
      }
    }
    assertTrue(checked > 2000, "checked " + checked);
  }

  /** Constants and broadcasts select other instructions than vectors do. */
  private static void addUniformOperands(Batch batch, Op op, Prim result, Prim lane) {
    int lanes = 32 / lane.bytes();
    Type vector = Data.type(lane, lanes);
    Type type = vector.withLane(result);
    for (int edge = 0; edge < Data.EDGES; edge++) {
      long bits = Data.edge(lane, edge);
      batch.add(lanes, args -> apply(op, type, args.get(0), new Const(vector, bits)));
      if (edge < 4 || edge == 10 || edge == 13) {
        batch.add(1, args -> apply(op, result, args.get(0), new Const(lane, bits)));
      }
    }
    batch.add(1, args -> apply(op, result, new Const(lane, 1), args.get(0)));
    batch.add(
        lanes,
        args -> {
          Expr scalar = apply(Op.EXTRACT, lane, args.get(1), Const.of(1));
          return apply(op, type, args.get(0), apply(Op.BROADCAST, vector, scalar));
        });
  }

  @ParameterizedTest
  @EnumSource(Features.class)
  void casts(Features features) {
    Machine machine = new Machine(features);
    int checked = 0;
    for (Op op : List.of(Op.CONVERT, Op.ROUND, Op.TRUNCATE, Op.SATURATE)) {
      for (Prim from : Prim.values()) {
        for (Prim to : Prim.values()) {
          if (isTyped(op, to, from)) {
            Batch batch = new Batch(machine, to, from);
            for (int lanes : LANES) {
              batch.add(lanes, args -> Apply.of(op, Data.type(to, lanes), args));
            }
            checked += batch.check(op + " to " + to);
          }
        }
      }
    }
    assertTrue(checked > 400, "checked " + checked);
  }

  @ParameterizedTest
  @EnumSource(Features.class)
  void selectsOnComparisonsOfEveryWidth(Features features) {
    Machine machine = new Machine(features);
    int checked = 0;
    for (Prim compared : List.of(Prim.UBYTE, Prim.SHORT, Prim.FLOAT, Prim.LONG, Prim.DOUBLE)) {
      for (Prim lane : Data.ELEMENTS) {
        Batch batch = new Batch(machine, lane, compared, compared, lane, lane);
        for (int lanes : LANES) {
          batch.add(lanes, args -> select(less(args, 0), args.get(2), args.get(3)));
          batch.add(lanes, OperationsTest::conditionalUpdate);
        }
        checked += batch.check("select");
      }
    }
    assertTrue(checked > 200, "checked " + checked);
  }

  private static Expr conditionalUpdate(List<Expr> args) {
    Expr old = args.get(2);
    Expr neither = Exprs.not(Exprs.or(less(args, 0), less(args, 2)));
    return select(neither, old, Exprs.add(old, args.get(3)));
  }

  private static Expr less(List<Expr> args, int first) {
    return Exprs.lt(args.get(first), args.get(first + 1));
  }

  private static Expr select(Expr mask, Expr then, Expr otherwise) {
    return apply(Op.SELECT, then.type(), mask, then, otherwise);
  }

  @Test
  void saysNoToWhatItCannotCompile() {
    X86Target target = new X86Target(Features.AVX2);
    Var doubles = new Var(new Type.Vector(Prim.DOUBLE, 4), "x");
    Var tooWide = new Var(new Type.Vector(Prim.DOUBLE, 8), "x");
    assertTrue(target.supports(apply(Op.SQRT, doubles.type(), doubles)));
    assertFalse(target.supports(apply(Op.SQRT, tooWide.type(), tooWide)));
    assertFalse(target.supports(apply(Op.EXP, doubles.type(), doubles)));
    assertFalse(target.supports(apply(Op.REM, doubles.type(), doubles, doubles)));
    assertTrue(
        target.cycles(apply(Op.DIV, doubles.type(), doubles, doubles))
            > 4 * target.cycles(apply(Op.ADD, doubles.type(), doubles, doubles)));
  }

  private static boolean isTyped(Op op, Prim result, Prim... operands) {
    Expr[] args = Arrays.stream(operands).map(type -> new Var(type, "x")).toArray(Expr[]::new);
    return Data.isTyped(apply(op, result, args));
  }
}
