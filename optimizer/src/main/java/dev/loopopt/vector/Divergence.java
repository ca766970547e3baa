package dev.loopopt.vector;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which values of a loop differ between lanes. The others are uniform, and stay scalar. */
final class Divergence {
  private final Set<Var> varying = new HashSet<>();

  /** Starts from the loop's variables that vary, which include its index. */
  Divergence(Loop loop, List<Var> roots) {
    varying.addAll(roots);
    List<Stmt> statements = Walk.all(loop.body(), Stmt.class);
    int known;
    do {
      known = varying.size();
      for (Stmt statement : statements) {
        spread(statement);
      }
    } while (varying.size() > known);
  }

  boolean varies(Expr value) {
    for (Var variable : value.vars()) {
      if (varying.contains(variable)) {
        return true;
      }
    }
    return false;
  }

  /** The width of the widest element that the statements read or write in lanes. */
  int elementBits(Body body) {
    int bits = Byte.SIZE;
    for (Stmt.Access access : Walk.all(body, Stmt.Access.class)) {
      if (varies(access.index()) && access.type() instanceof Prim element) {
        bits = Math.max(bits, element.bits());
      }
    }
    return bits;
  }

  /** Whether lanes can leave an inner loop at different times. */
  boolean diverges(Loop inner) {
    for (Stmt statement : inner.body().statements()) {
      if (statement instanceof Stmt.Break exit && varies(exit.condition())) {
        return true;
      }
    }
    return false;
  }

  private void spread(Stmt statement) {
    if (statement instanceof Loop inner) {
      flow(inner.inits(), inner.carried());
      flow(inner.body().yields(), inner.carried());
      for (Stmt step : inner.body().statements()) {
        if (step instanceof Stmt.Break exit) {
          flow(exit.values(), inner.carried());
        }
      }
      flow(inner.carried(), inner.results());
      if (diverges(inner)
          || (inner.isCounted()
              && (varies(inner.counted().from()) || varies(inner.counted().to())))) {
        varying.addAll(inner.results());
      }
      return;
    }
    for (Body arm : statement.bodies()) {
      flow(arm.yields(), statement.results());
    }
    for (Expr operand : statement.operands()) {
      if (varies(operand)) {
        varying.addAll(statement.results());
      }
    }
  }

  private void flow(List<? extends Expr> from, List<Var> to) {
    for (int k = 0; k < to.size(); k++) {
      if (varies(from.get(k))) {
        varying.add(to.get(k));
      }
    }
  }
}
