package dev.loopopt.analysis;

import dev.loopopt.analysis.Intervals.Interval;
import dev.loopopt.analysis.Reductions.Reduction;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;

/**
 * Recognizes filtering in place, {@code if (keep(a[i])) a[n++] = a[i]}. The store never overtakes
 * the loads, so no iteration reads what another wrote, though the solver cannot bound {@code n}.
 */
public final class Compaction {
  private Compaction() {}

  /** The loop without such stores, for testing whether its iterations may run in lockstep. */
  public static Loop withoutTrailingStores(Loop loop, Scope scope) {
    List<Stmt> kept = new ArrayList<>();
    for (Stmt statement : loop.body().statements()) {
      if (!(statement instanceof Stmt.Store store) || !trails(store, loop, scope)) {
        kept.add(statement);
      }
    }
    return loop.with(new Body(kept, loop.body().yields()));
  }

  private static boolean trails(Stmt.Store store, Loop loop, Scope scope) {
    if (!(store.index() instanceof Var cursor)
        || !loop.carried().contains(cursor)
        || Walk.has(loop.body(), Loop.class)) {
      return false;
    }
    Reduction count = Reductions.of(loop, cursor, false).orElse(null);
    if (count == null || count.op() != Op.ADD || count.isScaled() || count.isWrapped()) {
      return false;
    }
    Interval step = new Intervals().of(count.term());
    Expr first = loop.inits().get(loop.carried().indexOf(cursor));
    Expr behind = step.isNonNegative() && step.max() <= 1 ? Const.TRUE : Const.FALSE;
    boolean stored = false;
    for (Stmt.Access access : Walk.all(loop.body(), Stmt.Access.class)) {
      if (!Reference.mayBeSame(access.array(), store.array())) {
        continue;
      }
      Polynomial index = Polynomial.of(access.index());
      boolean ahead =
          access instanceof Stmt.Load
              && index.coefficient(loop.index()).is(1)
              && !index.without(loop.index()).usesAny(Walk.defined(loop));
      if (stored || !(ahead || access.equals(store))) {
        return false;
      }
      stored = !ahead;
      if (ahead) {
        Expr start = Cloner.substitute(access.index(), loop.index(), loop.counted().from());
        behind = Exprs.and(behind, Exprs.le(first, start));
      }
    }
    return !store.array().usesAny(Walk.defined(loop))
        && !behind.equals(Const.FALSE)
        && Bounds.ensure(behind, scope, "a filter writes behind what it reads");
  }
}
