package dev.loopopt.plan;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.List;

/** An upper bound on the operations that scalar code runs, as an invariant {@code double}. */
final class Work {
  private Work() {}

  /** Declines code with a loop whose trips have no bound. */
  static Expr of(Body body, Scope scope) {
    List<Expr> values = new ArrayList<>(body.yields());
    Expr work = number(0);
    for (Stmt statement : body.statements()) {
      values.addAll(statement.operands());
      if (statement instanceof Loop loop) {
        work = Exprs.add(work, Exprs.mul(trips(loop, scope), of(loop.body(), scope.inside(loop))));
      } else {
        for (Body arm : statement.bodies()) {
          work = Exprs.add(work, of(arm, scope));
        }
      }
    }
    return Exprs.add(work, number(1 + Walk.expressions(values).size() / 2.0));
  }

  /** The most iterations of a loop, as a {@code double}. */
  static Expr trips(Loop loop, Scope scope) {
    Loop.Range range = loop.range();
    Polynomial span =
        range == null
            ? null
            : Bounds.ensureUpper(
                Polynomial.of(range.to()).minus(Polynomial.of(range.from())), scope);
    if (range == null || span == null) {
      throw new Declined(Cause.NOT_COUNTED, "an inner loop has no bound", loop.line());
    }
    Expr most = Exprs.convert(Exprs.max(span.toExpr(Prim.LONG), Const.ofLong(0)), Prim.DOUBLE);
    return range.step() == 1
        ? most
        : Exprs.add(Exprs.of(Op.DIV, most, number(range.step())), number(1));
  }

  static Const number(double value) {
    return Const.floating(Prim.DOUBLE, value);
  }

  /** The value that an invariant {@code double} had at the site. */
  static double observed(Expr work, Scope scope) {
    return Double.longBitsToDouble(scope.facts().observed(work).orElse(0));
  }
}
