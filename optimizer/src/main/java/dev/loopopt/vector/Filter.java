package dev.loopopt.vector;

import dev.loopopt.analysis.Reductions;
import dev.loopopt.ir.Apply;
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
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * For loops in which most iterations do nothing: vectors find those that might store, leave or
 * change a carried value, and scalar code runs just these, in order. It serves the recurrences and
 * stores that have no vector form, and it replaces a branch per iteration by one per 64.
 */
final class Filter implements Strategy {
  private final Loop loop;
  private final Divergence divergence;
  private final List<IndexFunction> derived = new ArrayList<>();
  private final List<Var> state = new ArrayList<>();

  private final EarlyLoads early;

  /** The variables of the loop that are not known ahead. */
  private final Set<Var> late;

  private final Expr wanted;

  private Filter(Loop loop) {
    this.loop = loop;
    this.divergence = new Divergence(loop, List.of(loop.index()));
    this.early = new EarlyLoads(loop);
    this.late = new HashSet<>(early.late());
    Expr effect = effect(loop.body());
    for (Var carried : loop.carried()) {
      Expr next = Reductions.next(loop, carried);
      if (IndexFunction.covers(loop, next) && !Reductions.isObserved(loop, List.of(carried))) {
        derived.add(new IndexFunction(carried, next));
      } else {
        state.add(carried);
        effect = Exprs.or(effect, changes(carried, next));
      }
    }
    Expr possible = bound(effect, true);
    if (possible.equals(Const.TRUE)) {
      // Carried values keep the value that the test sees until the first iteration that is run.
      state.forEach(late::remove);
      possible = bound(effect, true);
    }
    this.wanted = possible;
  }

  /** Null unless the data decides which iterations have an effect. */
  static @Nullable Filter of(Loop loop) {
    Filter filter = new Filter(loop);
    for (Stmt.Load load : filter.early.all()) {
      if (filter.wanted.uses(load.result()) && filter.divergence.varies(load.index())) {
        return filter;
      }
    }
    return null;
  }

  /** Where the statements store or leave. */
  private static Expr effect(Body body) {
    Expr effect = Const.FALSE;
    for (Stmt statement : body.statements()) {
      if (statement instanceof Stmt.Store store) {
        effect = Exprs.or(effect, store.when());
      } else if (statement instanceof Stmt.Break exit) {
        effect = Exprs.or(effect, exit.condition());
      } else if (statement instanceof Stmt.If branch) {
        Expr taken =
            Exprs.select(branch.condition(), effect(branch.then()), effect(branch.otherwise()));
        effect = Exprs.or(effect, taken);
      } else if (!(statement instanceof Stmt.Load)) {
        return Const.TRUE;
      }
    }
    return effect;
  }

  /** Where {@code next} may differ from the carried value. */
  private Expr changes(Var carried, Expr next) {
    if (next.equals(carried)) {
      return Const.FALSE;
    }
    if (next.is(Op.SELECT)) {
      return Exprs.select(
          next.arg(0), changes(carried, next.arg(1)), changes(carried, next.arg(2)));
    }
    for (Stmt.If branch : Walk.all(loop.body(), Stmt.If.class)) {
      int result = branch.results().indexOf(next);
      if (result >= 0) {
        return Exprs.select(
            branch.condition(),
            changes(carried, branch.then().yields().get(result)),
            changes(carried, branch.otherwise().yields().get(result)));
      }
    }
    boolean extreme = (next.is(Op.MIN) || next.is(Op.MAX)) && next.type().lane().isInteger();
    return extreme ? Exprs.ne(next, carried) : Const.TRUE;
  }

  /** Whether the test holds for some values of the late variables, or for all of them. */
  private Expr bound(Expr test, boolean some) {
    if (!test.usesAny(late)) {
      return test;
    }
    if (test.is(Op.NOT)) {
      return Exprs.not(bound(test.arg(0), !some));
    }
    if (test.is(Op.SELECT)) {
      Expr choice = test.arg(0);
      return bound(
          Exprs.or(Exprs.and(choice, test.arg(1)), Exprs.and(Exprs.not(choice), test.arg(2))),
          some);
    }
    return test instanceof Apply apply && (test.is(Op.AND) || test.is(Op.OR))
        ? Exprs.of(apply.op(), bound(test.arg(0), some), bound(test.arg(1), some))
        : some ? Const.TRUE : Const.FALSE;
  }

  @Override
  public Divergence divergence() {
    return divergence;
  }

  @Override
  public int leastBits() {
    return divergence.elementBits(neededLoads());
  }

  @Override
  public int unroll(int asked, int lanes) {
    return Math.min(asked, Long.SIZE / lanes);
  }

  @Override
  public Body iteration(Stage stage) {
    List<Var> kept = new ArrayList<>();
    for (Var carried : state) {
      Var scalar = stage.carry(stage.initial(carried));
      stage.values().bindScalar(carried, scalar);
      stage.result(carried, scalar);
      kept.add(scalar);
    }
    Builder out = new Builder();
    Widener widener = new Widener(stage);
    Body loads = neededLoads();
    for (Stmt load : loads.statements()) {
      widener.statement(load, loads, stage.active(), out);
    }
    Expr bits = Vectors.bits(Vectors.and(stage.active(), stage.values().of(wanted)));
    if (wanted.usesAny(state)) {
      Expr fromFirst = Exprs.or(bits, Exprs.of(Op.NEG, bits));
      Expr lanes =
          stage.isMasked() ? Vectors.bits(stage.active()) : Const.ofLong(-1L >>> -stage.step());
      bits = Exprs.and(fromFirst, lanes);
    }
    List<Expr> visited = out.add(visit(bits, kept, stage));
    for (int k = 0; k < kept.size(); k++) {
      stage.next(kept.get(k), visited.get(k + 1));
    }
    if (loop.hasBreak()) {
      List<Expr> stop = new ArrayList<>(visited);
      stop.set(0, firstIndex(visited.get(0), stage));
      out.add(new Stmt.Break(Exprs.ne(visited.get(0), Const.ofLong(0)), stop, loop.line()));
    }
    for (IndexFunction function : derived) {
      function.leave(stage);
    }
    return out.build();
  }

  /** Holds in every iteration that might have an effect. */
  Expr wanted() {
    return wanted;
  }

  /** The carried values that follow from the index alone. */
  List<IndexFunction> derived() {
    return derived;
  }

  Body neededLoads() {
    return early.neededBy(wanted);
  }

  private static Expr firstIndex(Expr bits, Stage stage) {
    return Exprs.add(stage.at(), Exprs.convert(Exprs.of(Op.TRAILING_ZEROS, bits), Prim.INT));
  }

  /** Runs the iteration of each set bit. It yields the bits not done, and then the state. */
  private Loop visit(Expr bits, List<Var> kept, Stage stage) {
    List<Expr> inits = new ArrayList<>(List.of(bits));
    inits.addAll(kept);
    List<Var> carried = Builder.varsLike(inits);
    List<Expr> unchanged = List.copyOf(carried);
    Var left = carried.get(0);
    Builder body = new Builder();
    body.add(new Stmt.Break(Exprs.eq(left, Const.ofLong(0)), unchanged, loop.line()));
    Cloner cloner = new Cloner().bind(loop.index(), firstIndex(left, stage));
    cloner.bind(state, carried.subList(1, carried.size()));
    for (Stmt statement : loop.body().statements()) {
      if (statement instanceof Stmt.Break exit) {
        body.add(new Stmt.Break(cloner.expr(exit.condition()), unchanged, exit.line()));
      } else {
        cloner.statement(statement, body);
      }
    }
    List<Expr> next = new ArrayList<>(List.of(Exprs.and(left, Exprs.add(left, -1))));
    for (Var variable : state) {
      next.add(cloner.expr(Reductions.next(loop, variable)));
    }
    return new Loop(Builder.varsLike(carried), null, carried, inits, body.build(next), loop.line());
  }
}
