package dev.loopopt.transform;

import dev.loopopt.analysis.Reductions;
import dev.loopopt.analysis.Reductions.Reduction;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives each run of an inner loop its own partial result, so that the runs no longer wait for each
 * other and may be reordered.
 *
 * <pre>
 * for (i) for (j) best = max(best, a[i][j]);
 * for (i) { m = MIN_VALUE; for (j) m = max(m, a[i][j]); best = max(best, m); }
 * </pre>
 *
 * The operation must be associative, and nothing else may read the running result.
 */
public final class Privatize {
  private Privatize() {}

  public static Loop run(Loop loop, boolean relaxedFp) {
    List<Stmt> statements = new ArrayList<>(loop.body().statements());
    List<Expr> yields = new ArrayList<>(loop.body().yields());
    for (int position = 0; position < statements.size(); position++) {
      if (!(statements.get(position) instanceof Loop nested) || nested.hasBreak()) {
        continue;
      }
      Loop inner = run(nested, relaxedFp);
      List<Expr> inits = new ArrayList<>(inner.inits());
      for (int slot = 0; slot < inits.size(); slot++) {
        int outer = loop.carried().indexOf(inits.get(slot));
        Var carried = inner.carried().get(slot);
        Var result = inner.results().get(slot);
        Reduction sum = outer < 0 ? null : Reductions.of(inner, carried, relaxedFp).orElse(null);
        if (sum != null
            && !sum.isScaled()
            && !sum.isWrapped()
            && !Reductions.isObserved(inner, List.of(carried))
            && yields.get(outer).equals(result)
            && uses(result, loop.body()) == 1
            && uses(loop.carried().get(outer), loop.body()) == 1) {
          yields.set(outer, Exprs.of(sum.op(), inits.get(slot), result));
          inits.set(slot, Reductions.identity(sum.op(), carried.type()));
        }
      }
      statements.set(position, inner.startingAt(inits));
    }
    return loop.with(new Body(statements, yields));
  }

  private static long uses(Var variable, Body body) {
    return Walk.roots(body).stream().filter(root -> root.uses(variable)).count();
  }
}
