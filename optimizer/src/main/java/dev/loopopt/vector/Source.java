package dev.loopopt.vector;

import dev.loopopt.analysis.Intervals;
import dev.loopopt.analysis.Intervals.Interval;
import dev.loopopt.analysis.Reference;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.transform.Division;
import dev.loopopt.transform.IfConvert;
import dev.loopopt.vector.Vectorizer.Request;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A scalar loop in the form that widens best, and what is known about it.
 *
 * @param precondition what that form assumes; where it fails, the original loop runs
 * @param padded buffers in which a cursor may store a whole vector, past what it counts
 */
record Source(
    Loop loop,
    Intervals intervals,
    Expr precondition,
    List<ModularSum> checksums,
    Set<Expr> padded) {
  static Source of(Loop original, Request request, Set<Expr> padded) {
    Loop loop =
        NestedReductions.apply(original.with(IfConvert.run(original.body())), request.relaxedFp());
    loop = SharedRanges.apply(Idioms.apply(Exits.beforeStores(loop)));
    Loop.Range range = loop.counted();
    Expr precondition = Const.TRUE;
    long least = range.from() instanceof Const from ? from.bits() : -Loop.LIMIT;
    if (least < 0 && dividesIndex(loop)) {
      precondition = Exprs.le(Const.of(0), range.from());
      least = 0;
    }
    Intervals intervals = new Intervals();
    intervals.assume(range.index(), new Interval(least, Loop.LIMIT));
    List<ModularSum> checksums = ModularSum.find(loop, intervals);
    if (checksums.isEmpty()) {
      Truncations truncations = new Truncations(loop, intervals, request);
      loop = Quotients.apply(Division.apply(truncations.apply(loop), intervals), intervals);
      precondition = Exprs.and(precondition, truncations.precondition());
    }
    return new Source(loadsFirst(loop), intervals, precondition, checksums, padded);
  }

  static boolean stores(Loop loop, Expr array) {
    for (Stmt.Store store : Walk.all(loop.body(), Stmt.Store.class)) {
      if (Reference.mayBeSame(store.array(), array)) {
        return true;
      }
    }
    return false;
  }

  private static boolean dividesIndex(Loop loop) {
    for (Expr value : Walk.expressions(Walk.roots(loop.body()))) {
      if (Division.isDivision(value) && value.arg(0).uses(loop.index())) {
        return true;
      }
    }
    return false;
  }

  /** The lanes of a carried value come from its update, whose loads may follow its first use. */
  private static Loop loadsFirst(Loop loop) {
    if (loop.carried().isEmpty()) {
      return loop;
    }

    Set<Var> updates = Walk.used(Body.yielding(loop.body().yields()));
    List<Stmt> first = new ArrayList<>();
    List<Stmt> rest = new ArrayList<>();
    Set<Expr> stored = new HashSet<>();
    for (Stmt statement : loop.body().statements()) {
      boolean early =
          statement instanceof Stmt.Load load
              && updates.contains(load.result())
              && !stored.contains(Reference.baseOf(load.array()))
              && Exits.isHarmless(load, loop);
      (early ? first : rest).add(statement);
      if (Exits.guardsAccesses(statement, loop)) {
        first.addAll(rest);
        rest.clear();
      }
      for (Stmt.Store store : Walk.all(statement, Stmt.Store.class)) {
        stored.add(Reference.baseOf(store.array()));
      }
    }
    first.addAll(rest);
    return loop.with(new Body(first, loop.body().yields()));
  }
}
