package dev.loopopt.x86.selection;

import static dev.loopopt.x86.machine.Opcode.VUCOMISD;
import static dev.loopopt.x86.machine.Opcode.VUCOMISS;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.x86.machine.ConditionCode;
import dev.loopopt.x86.machine.Opcode;

/** Scalar conditions as tests of the flags. */
final class Conditions {
  /** Deeper logic is computed as a value, since shared operands would be tested again and again. */
  private static final int MAX_NESTING = 3;

  private final Values values;
  private final Graph graph;

  Conditions(Values values, Graph graph) {
    this.values = values;
    this.graph = graph;
  }

  Condition of(Expr condition) {
    return of(condition, MAX_NESTING);
  }

  /** As one test, which a conditional move can read. */
  Condition.Flags flags(Expr condition) {
    Condition test = of(condition, 0);
    return test instanceof Condition.Flags flags ? flags : isSet(value(test));
  }

  /** Zero or one. */
  Node value(Condition condition) {
    if (condition instanceof Condition.Pair pair) {
      return graph.op(
          pair.all() ? Opcode.AND : Opcode.OR, 4, value(pair.first()), value(pair.second()));
    }
    Condition.Flags flags = (Condition.Flags) condition;
    Node low = graph.op(Opcode.SET, 4, flags.code().number(), flags.writer());
    return graph.op(Opcode.MOVZX_BYTE, 4, low);
  }

  Condition.Flags isSet(Node bits) {
    return new Condition.Flags(graph.op(Opcode.TEST, 4, bits, bits), ConditionCode.NOT_EQUAL);
  }

  private Condition of(Expr condition, int nesting) {
    if (condition.is(Op.NOT)) {
      return of(condition.arg(0), nesting).negated();
    } else if (nesting > 0 && (condition.is(Op.AND) || condition.is(Op.OR))) {
      Condition first = of(condition.arg(0), nesting - 1);
      return new Condition.Pair(condition.is(Op.AND), first, of(condition.arg(1), nesting - 1));
    } else if (condition instanceof Apply compare && compare.op().form() == Op.Form.COMPARE) {
      if (compare.arg(0).type().isReference()) {
        throw Values.unsupported(compare);
      }
      return compare.arg(0).type().lane().isFloating() ? floating(compare) : integer(compare);
    }
    return isSet(values.of(condition));
  }

  /** With the operands swapped, "above" is false for NaN, as Java's comparisons are. */
  private Condition floating(Apply compare) {
    Opcode opcode = compare.arg(0).type() == Prim.FLOAT ? VUCOMISS : VUCOMISD;
    Node flags = graph.op(opcode, 16, values.of(compare.arg(1)), values.of(compare.arg(0)));
    if (compare.is(Op.EQ)) {
      return new Condition.Pair(
          true,
          new Condition.Flags(flags, ConditionCode.EQUAL),
          new Condition.Flags(flags, ConditionCode.ORDERED));
    }
    return new Condition.Flags(
        flags, compare.is(Op.LT) ? ConditionCode.ABOVE : ConditionCode.ABOVE_OR_EQUAL);
  }

  /** Narrow values are held extended, so one signed comparison serves all types. */
  private Condition integer(Apply compare) {
    boolean swapped = compare.arg(0) instanceof Const;
    Expr left = compare.arg(swapped ? 1 : 0);
    Expr right = compare.arg(swapped ? 0 : 1);
    ConditionCode code =
        switch (compare.op()) {
          case LT -> swapped ? ConditionCode.GREATER : ConditionCode.LESS;
          case LE -> swapped ? ConditionCode.GREATER_OR_EQUAL : ConditionCode.LESS_OR_EQUAL;
          default -> ConditionCode.EQUAL;
        };
    int size = Graph.size(left.type());
    Node flags;
    if (compare.is(Op.EQ) && Const.is(right, 0) && left.is(Op.MASK_BITS)) {
      return values.masks.isEmpty(left.arg(0));
    } else if (Const.is(right, 0) && left.is(Op.AND)) {
      flags = values.scalars.binary(Opcode.TEST, Opcode.TEST_CONSTANT, left.arg(0), left.arg(1));
    } else if (Const.is(right, 0)) {
      flags = graph.op(Opcode.TEST, size, values.of(left), values.of(left));
    } else {
      flags = values.scalars.binary(Opcode.CMP, Opcode.CMP_CONSTANT, left, right);
    }
    return new Condition.Flags(flags, code);
  }
}
