package dev.loopopt.plan;

import dev.loopopt.analysis.Facts;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import java.util.List;

/**
 * Compiles in, behind guards, the small values that shape a nest: strides, the trip counts of short
 * inner loops, and the periods of tables.
 */
final class Specialize {
  private static final int MAX_STRIDE = 4;
  private static final int MAX_TRIPS = 8;
  private static final int MAX_PERIOD = 64;

  private final Facts facts;
  private final Cloner constants = new Cloner();

  private Specialize(Facts facts) {
    this.facts = facts;
  }

  static Body run(Body body, Facts facts) {
    Specialize pass = new Specialize(facts);
    List<Loop> loops = Walk.all(body, Loop.class);
    for (Loop loop : loops.subList(Math.min(1, loops.size()), loops.size())) {
      if (loop.isCounted()) {
        Loop.Range range = loop.counted();
        pass.fix(Polynomial.of(range.to()).minus(Polynomial.of(range.from())), MAX_TRIPS);
      }
    }
    for (Stmt.Access access : Walk.all(body, Stmt.Access.class)) {
      Polynomial index = Polynomial.of(access.index());
      for (Expr atom : index.atoms()) {
        if (!facts.isInvariant(atom)) {
          pass.fix(index.coefficient(atom), MAX_STRIDE);
          if (atom.is(Op.REM) || atom.is(Op.AND)) {
            pass.fix(Polynomial.of(atom.arg(1)), MAX_PERIOD);
          }
        }
      }
    }
    return pass.constants.body(body);
  }

  /** Fixes the atoms of a value that was seen to be small, unless large ones merely cancel. */
  private void fix(Polynomial value, int limit) {
    Expr whole = value.toExpr(Prim.INT);
    if (!isSmall(whole, limit) || facts.observed(whole).orElse(0) == 0) {
      return;
    }
    for (Expr atom : value.atoms()) {
      if (!isSmall(atom, limit)) {
        return;
      }
    }
    for (Expr atom : value.atoms()) {
      Const seen = new Const(Prim.INT, facts.observed(atom).orElseThrow());
      if (facts.assume(Exprs.eq(atom, seen), "a size or stride is " + seen)) {
        constants.bind(atom, seen);
      }
    }
  }

  private boolean isSmall(Expr value, int limit) {
    return facts.isInvariant(value) && Math.abs(facts.observed(value).orElse(limit + 1L)) <= limit;
  }
}
