package dev.loopopt.plan;

import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;

/** A place in a kernel: what holds there, and how often it runs. */
record Place(Scope scope, Visits visits) {
  Place inside(Loop loop) {
    return new Place(scope.inside(loop), visits.inside(loop));
  }

  Place where(Expr condition) {
    return new Place(scope.where(condition), visits.where(condition));
  }

  Place after(Stmt statement) {
    return new Place(scope, visits.after(statement));
  }

  double trips(Loop loop) {
    return visits.trips(loop);
  }
}
