package dev.loopopt.vector;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Update;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.transform.FoldChoices;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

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
    for (Var position : loop.carried()) {
      for (Stmt statement : loop.body().statements()) {
        if (statement instanceof Stmt.Load load
            && movesOnlyWith(position, load)
            && kept(load, position)) {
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

  private boolean kept(Stmt.Load load, Var position) {
    Var element = load.result().fresh();
    Loop without = without(load, element);
    Update update = Update.of(without, position);
    if (update == null) {
      return false;
    }
    Cloner moved = new Cloner().bind(position, update.value());
    for (Stmt statement : without.body().statements()) {
      if (statement instanceof Stmt.Load candidate
          && Vectors.isFull(candidate.when())
          && candidate.array().equals(moved.expr(load.array()))
          && Polynomial.of(candidate.index()).equals(Polynomial.of(moved.expr(load.index())))) {
        Expr key = keyOf(element, update.condition(), without);
        Expr first = Cloner.substitute(key, element, readFirst(load, position));
        Expr offered = Cloner.substitute(key, element, candidate.result());
        loop =
            carrying(without, key, first, kept -> Exprs.select(update.condition(), offered, kept));
        loop = loop.with(withoutBoundsTests(load, position).body(loop.body()));
        return true;
      }
    }
    return false;
  }

  /** The loop with {@code element} in the place of what the load reads. */
  private Loop without(Stmt.Load load, Var element) {

    Cloner cloner = new Cloner();
    Builder body = new Builder();
    for (Stmt statement : loop.body().statements()) {
      if (statement.equals(load)) {
        cloner.bind(
            load.result(),
            Exprs.select(cloner.expr(load.when()), element, Const.zero(load.type())));
      } else {
        cloner.statement(statement, body);
      }
    }
    return loop.with(FoldChoices.run(body.build(cloner.exprs(loop.body().yields()))));
  }

  /** What is compared, such as the element's magnitude, if nothing else reads the element. */
  private static Expr keyOf(Var element, Expr condition, Loop loop) {
    Set<Var> local = Walk.defined(loop);
    Expr key = element;
    for (Expr part : Walk.expressions(List.of(condition))) {
      boolean isKey = part.uses(element) && !part.usesAny(local) && part.type() != Prim.BOOL;
      key = isKey && !part.is(Op.CONVERT) ? part : key;
    }
    Cloner rest = new Cloner().bind(key, new Var(key.type(), "key"));
    return rest.exprs(Walk.roots(loop.body())).stream().anyMatch(root -> root.uses(element))
        ? element
        : key;
  }

  private Cloner atStart(Var position) {
    return new Cloner().bind(position, loop.inits().get(loop.carried().indexOf(position)));
  }

  private Var readFirst(Stmt.Load load, Var position) {
    Expr array = atStart(position).expr(load.array());
    Expr index = atStart(position).expr(load.index());
    Expr needed = Exprs.lt(loop.counted().from(), loop.counted().to());
    if (loop.hasBreak() || !Vectors.isFull(load.when())) {
      needed = Exprs.and(needed, Exprs.inBounds(array, index));
    }
    Var first = load.result().fresh();
    out.add(new Stmt.Load(first, array, index, needed, load.line()));
    return first;
  }

  /**
   * Every later position has been read, so only the first can be out of bounds; and a loop that is
   * sure to read it leaves before it moves.
   */
  private Cloner withoutBoundsTests(Stmt.Load load, Var position) {
    Cloner cloner = new Cloner();
    if (Vectors.isFull(load.when())
        && load.index().equals(position)
        && !load.array().uses(position)) {
      for (Expr test : Exprs.conjuncts(Exprs.inBounds(load.array(), position))) {
        Expr initially = atStart(position).expr(test);
        cloner.bind(test, initially).bind(Exprs.not(test), Exprs.not(initially));
      }
    }
    return cloner;
  }

  /** The loop with one more carried variable, which stands for {@code key}. */
  private static Loop carrying(Loop loop, Expr key, Expr first, UnaryOperator<Expr> next) {
    Var kept = new Var(key.type(), "kept");
    Builder body = new Builder();
    for (Stmt statement : loop.body().statements()) {
      body.add(
          statement instanceof Stmt.Break exit
              ? new Stmt.Break(exit.condition(), append(exit.values(), kept), exit.line())
              : statement);
    }
    return new Loop(
        append(loop.results(), kept.fresh()),
        loop.range(),
        append(loop.carried(), kept),
        append(loop.inits(), first),
        new Cloner()
            .bind(key, kept)
            .body(body.build(append(loop.body().yields(), next.apply(kept)))),
        loop.line());
  }

  private static <T> List<T> append(List<T> list, T last) {
    List<T> longer = new ArrayList<>(list);
    longer.add(last);
    return longer;
  }
}
