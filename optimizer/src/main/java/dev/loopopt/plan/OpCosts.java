package dev.loopopt.plan;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;

/** Cycles for one operation on a recent out-of-order core. */
final class OpCosts {
  static final double LOAD = 0.4;
  static final double STORE = 0.6;
  static final double STORE_TO_LOAD = 5;

  private OpCosts() {}

  /** What a scalar operation adds to a loop that is limited by throughput. */
  static double throughput(Apply operation) {
    Prim type = operandType(operation);
    if (operation.op().form() == Op.Form.LIBRARY) {
      return 25;
    }
    return switch (operation.op()) {
      case DIV, REM -> division(operation, type) / 3;
      case SQRT -> type == Prim.FLOAT ? 5 : 8;
      case MIN, MAX -> type.isFloating() ? 1.5 : 0.5;
      case CONVERT -> type.isFloating() || operation.type().lane().isFloating() ? 1 : 0.1;
      case ROUND -> 3;
      case SELECT, ROW -> 0.5;
      case LENGTH, NOT, AS -> 0.1;
      default -> type.isFloating() ? 0.35 : 0.25;
    };
  }

  /** What an operation, scalar or vector, adds to a chain of dependences. */
  static double latency(Apply operation) {
    Prim type = operandType(operation);
    if (operation.op().form() == Op.Form.LIBRARY) {
      return 50;
    }
    return switch (operation.op()) {
      case DIV, REM -> division(operation, type);
      case SQRT -> 20;
      case MUL, FMA, MUL_HIGH -> 3;
      case CONVERT -> type.isFloating() || operation.type().lane().isFloating() ? 5 : 0.5;
      case MIN, MAX -> type.isFloating() ? 5 : 1.5;
      case SHUFFLE, EXTRACT, MASK_BITS -> 4;
      case NOT, REINTERPRET -> 0;
      default -> type.isFloating() ? 2.3 : 1;
    };
  }

  private static double division(Apply operation, Prim type) {
    if (type.isFloating()) {
      return operation.is(Op.REM) ? 60 : 13;
    }
    return operation.arg(1) instanceof Const ? 5 : 18;
  }

  private static Prim operandType(Apply operation) {
    return operation.arg(0).type().isReference() ? Prim.INT : operation.arg(0).type().lane();
  }
}
