package dev.loopopt.transform;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves a condition that a loop does not change out of it, with a copy of the loop for each answer.
 *
 * <pre>
 * for (...) { f(); if (c) g(); }
 * if (c) for (...) { f(); g(); } else for (...) f();
 * </pre>
 *
 * Always legal, since a condition is pure and total. It takes the conditions of branches, of
 * predicated accesses and of selects, and their invariant parts, while the copies fit a budget. An
 * outer loop is copied only for a branch around an inner loop: other tests there cost little.
 */
public final class Unswitch {
  /** The statements and operations that all copies of a loop may hold together. */
  private static final int BUDGET = 320;

  /** A shorter loop saves too few tests to repay its copies. */
  private static final int MIN_TRIPS = 8;

  private Unswitch() {}

  /** Null if no condition is invariant, or the loop is too large or too short. */
  public static @Nullable Body apply(Loop loop) {
    Integer trips = Iterations.constantCount(loop);
    return trips != null && trips < MIN_TRIPS ? null : apply(loop, BUDGET);
  }

  private static @Nullable Body apply(Loop loop, int budget) {
    Expr condition = invariantCondition(loop);
    if (condition == null || 2 * Iterations.size(loop.body()) > budget) {
      return null;
    }
    Body then = version(loop, condition, Const.TRUE, budget / 2);
    Body otherwise = version(loop, condition, Const.FALSE, budget / 2);
    return Body.of(new Stmt.If(loop.results(), condition, then, otherwise, loop.line()));
  }

  private static Body version(Loop loop, Expr condition, Const answer, int budget) {
    Cloner folding =
        new Cloner() {
          @Override
          public void statement(Stmt source, Builder out) {
            if (source instanceof Stmt.If branch
                && expr(branch.condition()) instanceof Const known) {
              Body taken = known.bits() != 0 ? branch.then() : branch.otherwise();
              bind(branch.results(), inline(taken, out));
            } else {
              super.statement(source, out);
            }
          }
        };
    Loop copy = folding.bind(condition, answer).copy(loop);
    Body further = apply(copy, budget);
    return further == null ? Body.of(copy) : further;
  }

  private static @Nullable Expr invariantCondition(Loop loop) {
    Set<Var> variant = Walk.defined(loop);
    List<Expr> conditions = new ArrayList<>();
    boolean innermost = !Walk.has(loop.body(), Loop.class);
    for (Stmt statement : Walk.all(loop.body(), Stmt.class)) {
      if (statement instanceof Stmt.If branch
          && (innermost || !Walk.all(branch, Loop.class).isEmpty())) {
        conditions.add(branch.condition());
      } else if (innermost && statement instanceof Stmt.Access access) {
        conditions.add(access.when());
      }
    }
    for (Expr expr : Walk.expressions(Walk.roots(loop.body()))) {
      if (innermost && expr.is(Op.SELECT) && expr.usesAny(variant)) {
        conditions.add(expr.arg(0));
      }
    }
    for (int i = 0; i < conditions.size(); i++) {
      Expr condition = conditions.get(i);
      if (condition.type() != Prim.BOOL || condition instanceof Const) {
        continue;
      }
      if (!condition.is(Op.NOT) && !condition.usesAny(variant)) {
        return condition;
      }
      if (condition.is(Op.NOT) || condition.is(Op.AND) || condition.is(Op.OR)) {
        for (Expr part : condition.args()) {
          if (!conditions.contains(part)) {
            conditions.add(part);
          }
        }
      }
    }
    return null;
  }
}
