package dev.loopopt.transform;

import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import java.util.ArrayList;
import java.util.List;

/** Finds the carried variables that never change, or that always equal an earlier one. */
final class CarriedVariables {
  private CarriedVariables() {}

  /**
   * Binds each such variable to what it equals, and returns the positions of the others.
   *
   * @param inits the copies of the loop's initial values
   */
  static List<Integer> bindRedundant(Loop loop, List<Expr> inits, Cloner names) {
    List<Integer> others = new ArrayList<>();
    for (int slot = 0; slot < inits.size(); slot++) {
      int twin = twin(loop, slot);
      if (twin < slot) {
        names.bind(loop.carried().get(slot), names.expr(loop.carried().get(twin)));
      } else if (isConstant(loop, slot)) {
        names.bind(loop.carried().get(slot), inits.get(slot));
      } else {
        others.add(slot);
      }
    }
    return others;
  }

  static boolean isConstant(Loop loop, int slot) {
    Expr next = loop.body().yields().get(slot);
    return next.equals(loop.carried().get(slot)) || next.equals(loop.inits().get(slot));
  }

  /** The first changing variable that starts and steps as this one does; else {@code slot}. */
  static int twin(Loop loop, int slot) {
    List<Expr> next = loop.body().yields();
    for (int other = 0; other < slot && !isConstant(loop, slot); other++) {
      if (loop.inits().get(other).equals(loop.inits().get(slot))
          && next.get(other).equals(next.get(slot))
          && loop.carried().get(other).type().equals(loop.carried().get(slot).type())) {
        return other;
      }
    }
    return slot;
  }

  /** Whether each break gives the slot its twin's value, or without a twin, its initial one. */
  static boolean isResultRedundant(Loop loop, int slot) {
    int twin = twin(loop, slot);
    Expr constant = loop.inits().get(slot);
    for (Stmt statement : loop.body().statements()) {
      if (statement instanceof Stmt.Break exit
          && !exit.values().get(slot).equals(twin < slot ? exit.values().get(twin) : constant)) {
        return false;
      }
    }
    return true;
  }
}
