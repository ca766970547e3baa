package dev.loopopt.vector;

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
    for (Stmt statement : loop.body().statements()) {
      if (statement instanceof Stmt.Load load
          && Vectors.isFull(load.when())
          && !load.array().usesAny(Walk.defined(loop))
          && kept(load)) {
        return true;
      }
    }
    return false;
  }

  private boolean kept(Stmt.Load load) {
    Expr array = load.array();
    if (!(load.index() instanceof Var position)
        || !loop.carried().contains(position)
        || Source.stores(loop, array)) {
      return false;
    }
    Update update = Update.of(loop, position);
    for (Stmt statement : loop.body().statements()) {
      if (update != null
          && statement instanceof Stmt.Load candidate
          && candidate.array().equals(array)
          && candidate.index().equals(update.value())
          && Vectors.isFull(candidate.when())) {
        // Every later position has been read, so only the first can be out of bounds; and then the
        // loop leaves before it moves.
        Expr first = loop.inits().get(loop.carried().indexOf(position));
        Cloner cloner = new Cloner();
        for (Expr test : Exprs.conjuncts(Exprs.inBounds(array, position))) {
          Expr initially = Cloner.substitute(test, position, first);
          cloner.bind(test, initially).bind(Exprs.not(test), Exprs.not(initially));
        }
        Var element = load.result().fresh();
        Expr next = Exprs.select(update.condition(), candidate.result(), element);
        replace(load, first, element, next, cloner);
        return true;
      }
    }
    return false;
  }

  private void replace(Stmt.Load load, Expr first, Var carried, Expr next, Cloner cloner) {
    Loop.Range range = loop.counted();
    Expr needed =
        Exprs.and(Exprs.lt(range.from(), range.to()), Exprs.inBounds(load.array(), first));
    Var initial = carried.fresh();
    out.add(new Stmt.Load(initial, load.array(), first, needed, load.line()));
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
