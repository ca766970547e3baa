package dev.loopopt.plan;

import dev.loopopt.analysis.Reference;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.transform.IfConvert;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns the checks that no guard could replace into exits of the kernel's loop. The original code
 * runs that iteration again from its start, so its stores are moved behind its last check.
 */
final class HandBack {
  private HandBack() {}

  static Loop run(Loop loop) {
    if (!Walk.has(loop.body(), Stmt.Check.class)) {
      return loop;
    }
    Body body = IfConvert.run(loop.body());
    int checksLeft = Walk.all(body, Stmt.Check.class).size();
    List<Stmt.Store> waiting = new ArrayList<>();
    Builder out = new Builder();
    for (Stmt statement : body.statements()) {
      if (statement instanceof Stmt.Check check) {
        out.add(
            new Stmt.Break(
                Exprs.not(check.condition()), List.copyOf(loop.carried()), check.line()));
        if (--checksLeft == 0) {
          waiting.forEach(out::add);
        }
      } else if (checksLeft == 0) {
        out.add(statement);
      } else if (statement instanceof Stmt.Store store) {
        waiting.add(store);
      } else if (Walk.writes(statement) || holdsCheck(statement) || readsAny(statement, waiting)) {
        List<Stmt.Check> checks = Walk.all(body, Stmt.Check.class);
        Stmt.Check blocker = checks.get(checks.size() - checksLeft);
        Cause cause =
            blocker.reason() == Stmt.Check.Reason.UNSUPPORTED
                ? Cause.UNSUPPORTED
                : Cause.CHECK_AFTER_EFFECT;
        throw new Declined(cause, blocker.detail(), blocker.line());
      } else {
        out.add(statement);
      }
    }
    return loop.with(out.build(body.yields()));
  }

  /** Nests what follows each check in an {@code if}. The first yield tells whether all held. */
  static Body guarded(List<Stmt> statements, List<Expr> yields) {
    List<Expr> passed = new ArrayList<>(List.of(Const.TRUE));
    List<Expr> failed = new ArrayList<>(List.of(Const.FALSE));
    for (Expr value : yields) {
      passed.add(value);
      failed.add(Const.zero(value.type()));
    }
    List<Stmt> rest = new ArrayList<>();
    for (int i = statements.size() - 1; i >= 0; i--) {
      if (statements.get(i) instanceof Stmt.Check check) {
        Builder branch = new Builder();
        passed = branch.branch(check.condition(), new Body(rest, passed), Body.yielding(failed));
        rest = new ArrayList<>(branch.build().statements());
      } else {
        rest.add(0, statements.get(i));
      }
    }
    return new Body(rest, passed);
  }

  private static boolean holdsCheck(Stmt statement) {
    return !Walk.all(statement, Stmt.Check.class).isEmpty();
  }

  private static boolean readsAny(Stmt statement, List<Stmt.Store> stores) {
    for (Stmt.Load load : Walk.all(statement, Stmt.Load.class)) {
      for (Stmt.Store store : stores) {
        if (Reference.baseOf(load.array()).equals(Reference.baseOf(store.array()))) {
          return true;
        }
      }
    }
    return false;
  }
}
