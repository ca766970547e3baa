package dev.loopopt.transform;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Small pieces that passes share. */
final class Bodies {
  private Bodies() {}

  /** The statement with other bodies, and the same variables; itself if the bodies are its own. */
  static Stmt replace(Stmt statement, List<Body> bodies) {
    boolean same = true;
    for (int i = 0; i < bodies.size(); i++) {
      same &= bodies.get(i) == statement.bodies().get(i);
    }
    if (same) {
      return statement;
    }
    if (statement instanceof Stmt.If branch) {
      return new Stmt.If(
          branch.results(), branch.condition(), bodies.get(0), bodies.get(1), branch.line());
    }
    return ((Loop) statement).with(bodies.get(0));
  }

  /** Rewrites the bodies of a body's statements. Returns the very same body if none changed. */
  static Body mapInner(Body body, BiFunction<Stmt, Body, Body> rewrite) {
    List<Stmt> statements = new ArrayList<>();
    boolean changed = false;
    for (Stmt statement : body.statements()) {
      List<Body> bodies = new ArrayList<>();
      for (Body inner : statement.bodies()) {
        bodies.add(rewrite.apply(statement, inner));
      }
      Stmt rewritten = replace(statement, bodies);
      changed |= rewritten != statement;
      statements.add(rewritten);
    }
    return changed ? new Body(statements, body.yields()) : body;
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

  /** Whether the body only accesses primitive elements, under branches and counted loops. */
  static boolean onlyAccessesArrays(Body body) {
    for (Stmt statement : Walk.all(body, Stmt.class)) {
      if (!((statement instanceof Stmt.Access access && !access.type().isReference())
          || (statement instanceof Loop loop && loop.isCounted())
          || statement instanceof Stmt.If)) {
        return false;
      }
    }
    return true;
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
