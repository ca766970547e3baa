package dev.loopopt.vector;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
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
 * Widens a loop inside the vectorized one. All lanes share its iterations, and each has its own
 * carried values, so sums keep their order. Where lanes leave at different times, the loop also
 * carries the mask of those still running and the results of those that have left.
 */
final class InnerLoop {
  private final Stage stage;
  private final Widener widener;
  private final Values values;
  private final Loop loop;
  private final int unroll;

  InnerLoop(Stage stage, Widener widener, Loop loop) {
    this.stage = stage;
    this.widener = widener;
    this.values = stage.values();
    this.loop = loop;
    this.unroll = stage.unroll();
  }

  void widen(List<Expr> masks, Builder out) {
    List<Expr> inits = widener.flatten(loop.carried(), loop.inits());
    List<Var> carried = Builder.varsLike(inits);
    widener.bind(loop.carried(), carried);
    Loop.Range range = loop.range();
    if (range != null) {
      range =
          new Loop.Range(
              range.index().fresh(),
              bound(Op.MIN, range.from()),
              bound(Op.MAX, range.to()),
              range.step());
      values.bindScalar(loop.index(), range.index());
    }
    if (stage.divergence().diverges(loop)) {
      divergent(range, carried, inits, masks, out);
      return;
    }
    Builder body = new Builder();
    for (Stmt statement : loop.body().statements()) {
      if (statement instanceof Stmt.Break exit) {
        List<Expr> results = widener.flatten(loop.carried(), exit.values());
        body.add(new Stmt.Break(values.scalar(exit.condition()), results, exit.line()));
      } else {
        widener.statement(statement, loop.body(), masks, body);
      }
    }
    Body iteration = body.build(widener.flatten(loop.carried(), loop.body().yields()));
    List<Var> results = Builder.varsLike(carried);
    out.add(new Loop(results, range, carried, inits, iteration, loop.line()));
    widener.bind(loop.results(), results);
  }

  /** A bound that covers every lane. {@link SharedRanges} has made the body test its own. */
  private Expr bound(Op extreme, Expr bound) {
    if (!stage.varies(bound)) {
      return values.scalar(bound);
    }
    Expr last =
        Cloner.substitute(
            bound, stage.loop().index(), Exprs.add(stage.loop().index(), stage.step() - 1L));
    return values.scalar(Exprs.of(extreme, bound, last));
  }

  private void divergent(
      Loop.@Nullable Range range, List<Var> own, List<Expr> inits, List<Expr> masks, Builder out) {
    List<Expr> unset = widener.flatten(loop.results(), loop.inits());
    List<Var> runningVars = Builder.varsLike(masks);
    List<Var> outcomeVars = Builder.varsLike(unset);
    List<Expr> running = List.copyOf(runningVars);
    List<Expr> outcomes = List.copyOf(outcomeVars);
    Builder body = new Builder();
    List<Stmt> statements = loop.body().statements();
    boolean inBounds =
        range != null && !stage.varies(loop.counted().from()) && !stage.varies(loop.counted().to());
    for (int k = 0; k < statements.size(); k++) {
      if (statements.get(k) instanceof Stmt.Break exit) {
        inBounds &= !testsIndices(exit);
        // Running lanes write their would-be results at every exit; the last write stands.
        outcomes = keep(running, widener.flatten(loop.results(), exit.values()), outcomes);
        running = Vectors.and(running, values.of(Exprs.not(exit.condition())));
        if (k + 1 == statements.size() || !(statements.get(k + 1) instanceof Stmt.Break)) {
          Expr finished = Exprs.not(Vectors.any(running));
          body.add(new Stmt.Break(finished, join(own, running, outcomes), exit.line()));
        }
      } else {
        // Lanes that have left may go on reading, which spares the load its mask.
        boolean harmless =
            inBounds && statements.get(k) instanceof Stmt.Load load && isLinear(load);
        widener.statement(statements.get(k), loop.body(), harmless ? masks : running, body);
      }
    }
    List<Expr> next =
        join(widener.flatten(loop.carried(), loop.body().yields()), running, outcomes);
    List<Var> carried = join(own, runningVars, outcomeVars);
    List<Var> results = Builder.varsLike(carried);
    out.add(
        new Loop(
            results, range, carried, join(inits, masks, unset), body.build(next), loop.line()));

    List<Expr> last = List.copyOf(results);
    List<Expr> finished = last.subList(own.size() + unroll, last.size());
    if (range != null) {
      List<Expr> remaining = new ArrayList<>();
      for (Expr value : last.subList(0, own.size())) {
        remaining.addAll(value.type() instanceof Prim ? values.everywhere(value) : List.of(value));
      }
      finished = keep(last.subList(own.size(), own.size() + unroll), remaining, finished);
    }
    widener.bind(loop.results(), finished);
  }

  /** Such an exit may be what keeps the later accesses in bounds. */
  private boolean testsIndices(Stmt.Break exit) {
    Set<Var> data = computed();
    return Walk.expressions(List.of(exit.condition())).stream()
        .anyMatch(part -> part.type() == Prim.BOOL && !part.usesAny(data));
  }

  private boolean isLinear(Stmt.Load load) {
    Set<Var> data = computed();
    return Vectors.isFull(load.when())
        && !load.array().usesAny(data)
        && !load.index().usesAny(data);
  }

  /** The variables of the vectorized loop, but for its index and this loop's. */
  private Set<Var> computed() {
    Set<Var> data = Walk.defined(stage.loop());
    data.remove(stage.loop().index());
    data.removeAll(loop.isCounted() ? List.of(loop.index()) : List.of());
    return data;
  }

  private List<Expr> keep(List<Expr> masks, List<Expr> updates, List<Expr> olds) {
    List<Expr> kept = new ArrayList<>();
    for (int k = 0; k < olds.size(); k += unroll) {
      kept.addAll(
          Vectors.select(masks, updates.subList(k, k + unroll), olds.subList(k, k + unroll)));
    }
    return kept;
  }

  private static <T> List<T> join(List<? extends T> a, List<? extends T> b, List<? extends T> c) {
    List<T> all = new ArrayList<>(a);
    all.addAll(b);
    all.addAll(c);
    return all;
  }
}
