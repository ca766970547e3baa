package dev.loopopt.vector;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Update;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Carries the element whose index a loop keeps, so that {@code a[best]} needs no load. */
final class KeptElements {
  private final Builder out = new Builder();
  private Loop loop;

  private KeptElements(Loop loop) {
    this.loop = loop;
  }

  static Body carry(Loop loop) {
    KeptElements rewrite = new KeptElements(loop);
    boolean changed;
    do {
      changed = rewrite.carryOne();
    } while (changed);
    return rewrite.out.build(rewrite.out.add(rewrite.loop).subList(0, loop.results().size()));
  }

  private boolean carryOne() {
    List<Stmt.Load> loads = new ArrayList<>();
    for (Stmt statement : loop.body().statements()) {
      if (statement instanceof Stmt.Load load && Vectors.isFull(load.when())) {
        loads.add(load);
      }
    }
    for (Var position : loop.carried()) {
      for (Stmt.Load load : loads) {
        if (movesOnlyWith(position, load) && kept(load, position, loads)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean movesOnlyWith(Var position, Stmt.Load load) {
    if (!load.array().uses(position) && !load.index().uses(position)) {
      return false;
    }
    Set<Var> others = Walk.defined(loop);
    others.remove(position);
    return !load.array().usesAny(others)
        && !load.index().usesAny(others)
        && !Source.stores(loop, load.array());
  }

  private boolean kept(Stmt.Load load, Var position, List<Stmt.Load> loads) {
    Update update = Update.of(loop, position);
    if (update == null) {
      return false;
    }
    Cloner moved = new Cloner().bind(position, update.value());
    for (Stmt.Load candidate : loads) {
      if (candidate.array().equals(moved.expr(load.array()))
          && Polynomial.of(candidate.index()).equals(Polynomial.of(moved.expr(load.index())))) {
        Var element = load.result().fresh();
        replace(
            load, position, element, Exprs.select(update.condition(), candidate.result(), element));
        return true;
      }
    }
    return false;
  }

  private void replace(Stmt.Load load, Var position, Var carried, Expr next) {
    Loop.Range range = loop.counted();
    Cloner first = new Cloner().bind(position, loop.inits().get(loop.carried().indexOf(position)));
    Expr needed = Exprs.lt(range.from(), range.to());
    Cloner cloner = new Cloner();
    if (loop.hasBreak()) {
      // Every later position has been read, so only the first can be out of bounds; and then the
      // loop leaves before it moves.
      for (Expr test : Exprs.conjuncts(Exprs.inBounds(load.array(), load.index()))) {
        needed = Exprs.and(needed, first.expr(test));
        if (load.index().equals(position) && !load.array().uses(position)) {
          cloner.bind(test, first.expr(test)).bind(Exprs.not(test), Exprs.not(first.expr(test)));
        }
      }
    }
    Var initial = carried.fresh();
    out.add(
        new Stmt.Load(
            initial, first.expr(load.array()), first.expr(load.index()), needed, load.line()));
    Builder body = new Builder();
    for (Stmt statement : loop.body().statements()) {
      if (statement instanceof Stmt.Break exit) {
        body.add(new Stmt.Break(exit.condition(), append(exit.values(), carried), exit.line()));
      } else if (!statement.results().contains(load.result())) {
        body.add(statement);
      }
    }
    cloner.bind(load.result(), carried);
    loop =
        new Loop(
            append(loop.results(), carried.fresh()),
            range,
            append(loop.carried(), carried),
            append(loop.inits(), initial),
            cloner.body(body.build(append(loop.body().yields(), next))),
            loop.line());
  }

  private static <T> List<T> append(List<T> list, T last) {
    List<T> longer = new ArrayList<>(list);
    longer.add(last);
    return longer;
  }
}
