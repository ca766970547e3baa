package dev.loopopt.plan;

import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;

/** A place in a kernel: what holds there, and how often it runs. */
record Place(Scope scope, Visits visits) {
  Place inside(Loop loop) {
    return new Place(scope.inside(loop), visits.inside(loop));
  }

  /** The arm that runs when the branch's condition has this value. */
  Place arm(Stmt.If branch, boolean holds) {
    Expr condition = holds ? branch.condition() : Exprs.not(branch.condition());
    return new Place(scope.where(condition), visits.arm(branch, holds));
  }

  Place after(Stmt statement) {
    return new Place(scope, visits.after(statement));
  }

  double trips(Loop loop) {
    return visits.trips(loop);
  }
}
