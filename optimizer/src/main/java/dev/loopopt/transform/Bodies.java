package dev.loopopt.transform;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import java.util.ArrayList;
import java.util.List;

/** Small pieces that the clean-up passes share. */
final class Bodies {
  private Bodies() {}

  /** The statement with other bodies, and the same variables. */
  static Stmt replace(Stmt statement, List<Body> bodies) {
    if (statement instanceof Stmt.If branch) {
      return new Stmt.If(
          branch.results(), branch.condition(), bodies.get(0), bodies.get(1), branch.line());
    }
    return statement instanceof Loop loop ? loop.with(bodies.get(0)) : statement;
  }

  /** Whether the statement may read and write any memory, as a call does. */
  static boolean isOpaque(Stmt statement) {
    return !(statement instanceof Stmt.Access
        || statement instanceof Stmt.Let
        || statement instanceof Stmt.GetField
        || statement instanceof Stmt.PutField
        || statement instanceof Stmt.Check
        || statement instanceof Stmt.Break
        || statement instanceof Stmt.If
        || statement instanceof Loop);
  }

  /** A condition as a mask where {@code shape} is a vector. */
  static Expr mask(Expr condition, Type shape) {
    Type wanted = shape.withLane(Prim.BOOL);
    return condition.type().equals(wanted)
        ? condition
        : Exprs.apply(Op.BROADCAST, wanted, condition);
  }

  /** A select of {@code type}, whose condition may be a scalar even between vectors. */
  static Expr choose(Type type, Expr condition, Expr a, Expr b) {
    return Exprs.apply(Op.SELECT, type, mask(condition, type), a, b);
  }

  /** The items at the given positions. */
  static <T> List<T> pick(List<T> items, List<Integer> positions) {
    List<T> picked = new ArrayList<>(positions.size());
    for (int position : positions) {
      picked.add(items.get(position));
    }
    return picked;
  }
}
