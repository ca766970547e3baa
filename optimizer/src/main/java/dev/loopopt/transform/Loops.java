package dev.loopopt.transform;

import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Applies a rewrite of one loop, which yields that loop's results, to the loops of a body. */
public final class Loops {
  private Loops() {}

  /** Rewrites the loops that no other loop of the body encloses. */
  public static Body each(Body body, Scope scope, BiFunction<Loop, Scope, Body> rewrite) {
    return LoopWalk.outerFirst(body, scope, rewrite::apply);
  }

  /** Rewrites all loops, inner ones first. */
  public static Body insideOut(Body body, Scope scope, BiFunction<Loop, Scope, Body> rewrite) {
    return LoopWalk.innerFirst(body, scope, rewrite::apply);
  }

  public static boolean isInnermost(Loop loop) {
    return !Walk.has(loop.body(), Loop.class);
  }

  /** Whether every index of a range of step one runs, and hands nothing to the next. */
  public static boolean isPlain(Loop loop) {
    return isFull(loop) && loop.carried().isEmpty();
  }

  /** Whether every index of a range of step one runs. */
  public static boolean isFull(Loop loop) {
    return Iterations.hasUnitStep(loop) && !loop.hasBreak();
  }

  /** Whether each iteration stores what it has loaded, and does nothing else. */
  public static boolean isCopy(Loop loop) {
    List<Stmt> statements = loop.body().statements();
    return statements.size() == 2
        && loop.carried().isEmpty()
        && statements.get(0) instanceof Stmt.Load load
        && statements.get(1) instanceof Stmt.Store store
        && store.value().equals(load.result());
  }

  /** The value of the condition under which the branch runs loops, if only one arm has any. */
  public static Optional<Boolean> armWithLoops(Stmt.If branch) {
    boolean then = Walk.has(branch.then(), Loop.class);
    return then == Walk.has(branch.otherwise(), Loop.class) ? Optional.empty() : Optional.of(then);
  }
}
