package dev.loopopt.transform;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Interpreter;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a loop whose inputs are all constants, at compile time.
 *
 * <pre>
 * for (f = 1, k = 2; k <= 10; k++) f *= k;
 * f = 3628800;
 * </pre>
 *
 * Legal when the loop touches no memory, calls nothing, and ends within the budget.
 */
public final class Evaluate {
  private static final int MAX_STEPS = 2000;

  private Evaluate() {}

  /** Null unless that is legal. */
  public static @Nullable Body apply(Loop loop) {
    if (!isClosed(loop)) {
      return null;
    }
    Interpreter interpreter = new Interpreter(null).limit(MAX_STEPS);
    try {
      interpreter.execute(loop);
    } catch (Interpreter.OutOfSteps tooLong) {
      return null;
    }
    List<Expr> values = new ArrayList<>();
    for (Var result : loop.results()) {
      values.add(new Const(result.type(), interpreter.bits(result)));
    }
    return Body.yielding(values);
  }

  private static boolean isClosed(Loop loop) {
    for (Stmt statement : Walk.all(loop, Stmt.class)) {
      if (!(statement instanceof Loop
          || statement instanceof Stmt.If
          || statement instanceof Stmt.Break)) {
        return false;
      }
    }
    for (Expr expr : Walk.expressions(Walk.roots(Body.of(loop)))) {
      if (!(expr.type() instanceof Prim)
          || (expr instanceof Apply apply && apply.op().form() == Op.Form.LIBRARY)) {
        return false;
      }
    }
    return Walk.free(Body.of(loop)).isEmpty();
  }
}
