package dev.loopopt.vector;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.List;

/**
 * Makes inner loops whose bounds differ by lane test those bounds in their bodies, so that all
 * lanes can share one wider range. Bounds that still vary afterwards move by one per lane.
 */
final class SharedRanges extends Cloner {
  private final Var index;
  private final Divergence divergence;

  private SharedRanges(Loop loop) {
    this.index = loop.index();
    this.divergence = new Divergence(loop, loop.variables());
  }

  static Loop apply(Loop loop) {
    return Walk.has(loop.body(), Loop.class)
        ? loop.with(new SharedRanges(loop).body(loop.body()))
        : loop;
  }

  @Override
  public void statement(Stmt source, Builder out) {
    if (!(source instanceof Loop inner)
        || !inner.isCounted()
        || !(divergence.varies(inner.counted().from())
            || divergence.varies(inner.counted().to()))) {
      super.statement(source, out);
      return;
    }
    boolean sharedStart = !divergence.varies(inner.counted().from());
    boolean triangular = followsIndex(inner.counted().from()) && followsIndex(inner.counted().to());
    Loop loop = copy(inner);
    Loop.Range range = loop.counted();
    List<Expr> unchanged = List.copyOf(loop.carried());
    Expr beforeEnd = Exprs.lt(range.index(), range.to());
    Builder body = new Builder();
    if (triangular && !loop.hasBreak() && (sharedStart || range.step() == 1)) {
      Expr started = sharedStart ? Const.TRUE : Exprs.le(range.from(), range.index());
      Expr inside =
          divergence.varies(inner.counted().to()) ? Exprs.and(started, beforeEnd) : started;
      out.add(loop.with(body.build(body.branch(inside, loop.body(), Body.yielding(unchanged)))));
    } else if (sharedStart) {
      body.add(new Stmt.Break(Exprs.not(beforeEnd), unchanged, loop.line()));
      Loop endless = loop.with(range.between(range.from(), Const.of(Loop.LIMIT)));
      out.add(endless.with(body.build(body.addAll(loop.body()))));
    } else {
      throw new Declined(
          Cause.NOT_VECTORIZABLE, "an inner loop that starts elsewhere in each lane", loop.line());
    }
  }

  private boolean followsIndex(Expr bound) {
    Polynomial polynomial = Polynomial.of(bound);
    Polynomial stride = polynomial.coefficient(index);
    return (stride.is(0) || stride.is(1) || stride.is(-1))
        && !divergence.varies(polynomial.without(index).toExpr(Prim.INT));
  }
}
