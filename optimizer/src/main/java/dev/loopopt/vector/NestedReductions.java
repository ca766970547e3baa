package dev.loopopt.vector;

import dev.loopopt.analysis.Reductions;
import dev.loopopt.analysis.Reductions.Reduction;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Restarts the reductions of inner loops that continue a value of the outer one. Each inner loop
 * then gives a term of the outer reduction, and lanes no longer wait for each other.
 *
 * <pre>
 * for (k ...) total += x;     part = 0;  for (k ...) part += x;  total += part;
 * </pre>
 */
final class NestedReductions extends Cloner {
  private final List<Var> outer;
  private final boolean relaxedFp;

  private NestedReductions(Loop loop, boolean relaxedFp) {
    this.outer = loop.carried();
    this.relaxedFp = relaxedFp;
  }

  static Loop apply(Loop loop, boolean relaxedFp) {
    for (Loop inner : Walk.all(loop.body(), Loop.class)) {
      for (Expr init : inner.inits()) {
        if (init.usesAny(loop.carried())) {
          return loop.with(new NestedReductions(loop, relaxedFp).body(loop.body()));
        }
      }
    }
    return loop;
  }

  @Override
  public void statement(Stmt source, Builder out) {
    if (!(source instanceof Loop original)) {
      super.statement(source, out);
      return;
    }
    Loop inner = apply(copy(original), relaxedFp);
    List<Expr> inits = new ArrayList<>(inner.inits());
    for (int k = 0; k < inits.size(); k++) {
      Expr start = inits.get(k);
      Op op = start.usesAny(outer) ? operation(inner, k) : null;
      if (op != null) {
        inits.set(k, Reductions.identity(op, start.type()));
        bind(original.results().get(k), Exprs.of(op, start, inner.results().get(k)));
      }
    }
    out.add(inner.startingAt(inits));
  }

  /** The operation with which a carried value only accumulates, however the loop ends. */
  private @Nullable Op operation(Loop inner, int position) {
    Var carried = inner.carried().get(position);
    Reduction reduction = Reductions.of(inner, carried, relaxedFp).orElse(null);
    if (reduction == null
        || reduction.isScaled()
        || reduction.isWrapped()
        || Reductions.isObserved(inner, List.of(carried))) {
      return null;
    }
    for (Stmt statement : inner.body().statements()) {
      if (statement instanceof Stmt.Break exit) {
        List<Expr> others = new ArrayList<>(exit.values());
        Expr own = others.remove(position);
        boolean partial = own.equals(carried) || own.equals(Reductions.next(inner, carried));
        if (!partial || Walk.used(Body.yielding(others)).contains(carried)) {
          return null;
        }
      }
    }
    return reduction.op();
  }
}
