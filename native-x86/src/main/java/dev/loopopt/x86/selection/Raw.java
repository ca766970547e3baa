package dev.loopopt.x86.selection;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import java.util.List;

/** Builds expressions without simplifying them, which could undo an expansion. */
final class Raw {
  private Raw() {}

  /** An operation whose type follows from its last operand. */
  static Apply of(Op op, Expr... args) {
    Type last = args[args.length - 1].type();
    Type type = op.form() == Op.Form.COMPARE ? last.withLane(Prim.BOOL) : last;
    return Apply.of(op, type, List.of(args));
  }

  /** A binary operation with a constant on the right. */
  static Apply of(Op op, Expr left, long right) {
    return of(op, left, new Const(left.type(), right));
  }

  static Apply as(Op op, Type type, Expr... args) {
    return Apply.of(op, type, List.of(args));
  }

  static Expr convert(Expr value, Prim to) {
    return value.type().lane() == to ? value : as(Op.CONVERT, value.type().withLane(to), value);
  }
}
