package dev.loopopt.transform;

import dev.loopopt.analysis.Dependences;
import dev.loopopt.analysis.Reference;
import dev.loopopt.analysis.Scope;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Software pipelining: each iteration loads the next one's operands before it does its own work.
 *
 * <pre>
 * for (i = 0; i < n; i++) f(a[i]);
 * v = a[0];  for (i = 0; i < n - 1; i++) { w = a[i + 1]; f(v); v = w; }  f(a[n - 1]);
 * </pre>
 *
 * Legal for a load that every iteration makes, from an element that the loop never writes.
 */
public final class LoadAhead {
  private LoadAhead() {}

  /** Null unless the loop runs its whole range in steps of one, and has such a load. */
  public static @Nullable Body apply(Loop loop, Scope scope) {
    if (!Loops.isFull(loop) || !Bodies.onlyAccessesArrays(loop.body())) {
      return null;
    }
    List<Integer> positions = earlyLoads(loop, scope);
    if (positions.isEmpty()) {
      return null;
    }
    Loop.Range range = loop.counted();
    Expr last = Exprs.add(range.to(), -1);
    return Ranges.sequence(
        loop,
        List.of(
            new Ranges.Piece(range.from(), last, part -> pipelined(part, positions)),
            new Ranges.Piece(Ranges.max(range.from(), last), range.to(), Peel::atMostOnce)));
  }

  private static List<Integer> earlyLoads(Loop loop, Scope scope) {
    for (Stmt.Access access : Walk.all(loop.body(), Stmt.Access.class)) {
      if (!(access.type() instanceof Prim)) {
        return List.of();
      }
    }
    Set<Var> computed = Walk.defined(loop);
    computed.remove(loop.index());
    Dependences dependences = new Dependences(loop, scope);
    List<Integer> positions = new ArrayList<>();
    for (Reference reference : dependences.references()) {
      Stmt.Access access = reference.access();
      if (!reference.writes()
          && reference.path().size() == 1
          && reference.uses(loop.index())
          && Const.is(access.when(), 1)
          && !access.array().usesAny(computed)
          && !access.index().usesAny(computed)
          && !dependences.isWritten(reference)) {
        positions.add(reference.path().get(0).position());
      }
    }
    return positions;
  }

  private static Body pipelined(Loop loop, List<Integer> positions) {
    Loop.Range range = loop.counted();
    List<Stmt> loads = Bodies.pick(loop.body().statements(), positions);
    List<Var> operands = new ArrayList<>();
    for (Stmt load : loads) {
      operands.addAll(load.results());
    }
    Body loading = new Body(loads, List.copyOf(operands));
    Builder entered = new Builder();
    List<Expr> first = new Cloner().bind(range.index(), range.from()).inline(loading, entered);
    Builder body = new Builder();
    List<Expr> next =
        new Cloner().bind(range.index(), Exprs.add(range.index(), 1)).inline(loading, body);
    for (int i = 0; i < loop.body().statements().size(); i++) {
      if (!positions.contains(i)) {
        body.add(loop.body().statements().get(i));
      }
    }
    Body ahead = body.build(Iterations.concat(loop.body().yields(), next));
    Body then =
        entered.build(entered.addAll(Iterations.carrying(loop, range, operands, first, ahead)));
    Builder out = new Builder();
    Expr enters = Exprs.lt(range.from(), range.to());
    return out.build(out.branch(enters, then, Body.yielding(loop.inits())));
  }
}
