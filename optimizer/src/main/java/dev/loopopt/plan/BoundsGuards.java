package dev.loopopt.plan;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.List;

/**
 * Replaces checks inside a nest by guards on their extremes. It also establishes what every later
 * stage relies on: ranges are small and do not wrap, and an access at loop indices and invariants
 * is in bounds wherever its branches lead.
 */
final class BoundsGuards {
  /** Leaves room below {@link Loop#LIMIT} for the steps of tiles and chunks. */
  private static final int RANGE_LIMIT = Loop.LIMIT - (1 << 24);

  private final Prelude entry;
  private final KeptIndices kept = new KeptIndices();

  private BoundsGuards(Prelude entry) {
    this.entry = entry;
  }

  static Body run(Body body, Prelude entry) {
    return new BoundsGuards(entry).guard(body, Scope.top(entry));
  }

  private Body guard(Body body, Scope scope) {
    Builder out = new Builder();
    for (Stmt statement : body.statements()) {
      if (statement instanceof Stmt.Check check) {
        List<Expr> left = new ArrayList<>();
        for (Expr part : Exprs.conjuncts(check.condition())) {
          if (!kept.ensure(part, scope, purposeOf(check))) {
            left.add(part);
          }
        }
        if (!left.isEmpty()) {
          out.add(check.with(Exprs.all(left)));
        }
      } else if (statement instanceof Loop loop) {
        guardRange(loop, scope);
        kept.learn(loop);
        out.add(loop.with(guard(loop.body(), scope.inside(loop))));
      } else if (statement instanceof Stmt.If branch) {
        Body then = guard(branch.then(), scope.where(branch.condition()));
        Body otherwise = guard(branch.otherwise(), scope.where(Exprs.not(branch.condition())));
        out.add(new Stmt.If(branch.results(), branch.condition(), then, otherwise, branch.line()));
      } else {
        if (statement instanceof Stmt.Access access) {
          guardSubscripts(
              access.array(), access.index(), scope.where(access.when()), access.line());
        }
        out.add(statement);
      }
    }
    return out.build(body.yields());
  }

  private static String purposeOf(Stmt.Check check) {
    return check.reason() == Stmt.Check.Reason.ASSUMPTION
        ? check.detail()
        : "nothing throws or exits";
  }

  private void guardRange(Loop loop, Scope scope) {
    if (loop.isCounted()) {
      for (Expr end : List.of(loop.counted().from(), loop.counted().to())) {
        if (!Bounds.ensureWithin(end, RANGE_LIMIT, scope)) {
          throw new Declined(Cause.NOT_COUNTED, "a bound that cannot be foreseen", loop.line());
        }
      }
    }
  }

  private void guardSubscripts(Expr array, Expr index, Scope scope, int line) {
    boolean guarded =
        scope.isRegular(Polynomial.of(index))
            ? entry.ensureSubscript(array, index, scope)
            : guardIrregular(index, scope.unconditional());
    if (!guarded) {
      throw new Declined(Cause.GUARDS_FAIL, "an index may leave its array", line);
    }
    if (array.is(Op.ROW)) {
      guardSubscripts(array.arg(0), array.arg(1), scope, line);
    }
  }

  /**
   * A subscript that a check or the program keeps in bounds may get there by wrapping. Dependences
   * are told apart by its other terms, so those must not.
   */
  private boolean guardIrregular(Expr index, Scope scope) {
    Expr small = Exprs.between(index, -Loop.LIMIT, Loop.LIMIT);
    if (Bounds.ensureIfSeen(small, scope, "indices do not wrap")) {
      return true;
    }
    entry.noteWrappingSubscript();
    Polynomial known = Polynomial.of(index);
    for (Expr atom : known.atoms()) {
      known = scope.isRegular(Polynomial.atom(atom)) ? known : known.without(atom);
    }
    return Bounds.ensureWithin(known.toExpr(Prim.INT), Loop.LIMIT, scope);
  }
}
