package dev.loopopt.vector;

import dev.loopopt.analysis.Compaction;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reference;
import dev.loopopt.analysis.Scope;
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
import dev.loopopt.transform.Blocks;
import dev.loopopt.transform.Ranges;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Filter} in scalar code: the bits of a {@code long} note which of 64 iterations might
 * have an effect, and only those run. That leaves one branch in 64 to mispredict.
 */
final class BitFilter {
  private BitFilter() {}

  /** The flat loop's filter, unless an earlier iteration's store could change what it tests. */
  static @Nullable Filter of(Loop loop, Scope scope) {
    Filter filter = Filter.of(loop);
    if (filter == null || !new EarlyLoads(loop).decide(filter.wanted())) {
      return null;
    }
    if (Blocks.applies(loop)) {
      // Neighbours share an element, so each visit would wait for the store before it.
      return null;
    }
    for (Stmt.Load load : Walk.all(filter.neededLoads(), Stmt.Load.class)) {
      if (isOverwritten(load, loop)
          && isOverwritten(load, Compaction.withoutTrailingStores(loop, scope))) {
        return null;
      }
    }
    return filter;
  }

  private static boolean isOverwritten(Stmt.Load load, Loop loop) {
    for (Stmt.Store store : Walk.all(loop, Stmt.Store.class)) {
      boolean ownElement =
          store.array().equals(load.array())
              && store.index().equals(load.index())
              && Polynomial.of(load.index())
                  .stride(loop.index())
                  .filter(stride -> stride.isConstant() && !stride.is(0))
                  .isPresent();
      if (!ownElement && Reference.mayBeSame(store.array(), load.array())) {
        return true;
      }
    }
    return false;
  }

  /** Runs the loop, given the code that yields the bits of the 64 iterations from an index. */
  static Body run(Loop loop, BiFunction<Expr, Builder, Expr> bitsFrom) {
    return Ranges.groups(loop, Long.SIZE, group -> visit(group, bitsFrom), Body::of);
  }

  private static Body visit(Loop group, BiFunction<Expr, Builder, Expr> bitsFrom) {
    Expr first = group.counted().from();
    Builder out = new Builder();
    List<Expr> inits = withLast(group.inits(), bitsFrom.apply(first, out));
    List<Var> carried = Builder.varsLike(inits);
    Var left = carried.get(carried.size() - 1);
    Expr index = Exprs.add(first, Exprs.convert(Exprs.of(Op.TRAILING_ZEROS, left), Prim.INT));
    Cloner cloner = new Cloner().bind(group.index(), index).bind(group.carried(), carried);
    List<IndexFunction> derived = Objects.requireNonNull(Filter.of(group)).derived();
    for (IndexFunction function : derived) {
      Expr initial = inits.get(group.carried().indexOf(function.carried()));
      cloner.bind(
          function.carried(),
          Exprs.select(Exprs.eq(index, first), initial, before(index, function, group)));
    }
    Builder body = new Builder();
    body.add(new Stmt.Break(Exprs.eq(left, Const.ofLong(0)), List.copyOf(carried), group.line()));
    for (Stmt statement : group.body().statements()) {
      Stmt copy = cloner.copy(statement);
      body.add(
          copy instanceof Stmt.Break exit
              ? new Stmt.Break(exit.condition(), withLast(exit.values(), left), exit.line())
              : copy);
    }
    List<Expr> next =
        withLast(cloner.exprs(group.body().yields()), Exprs.and(left, Exprs.add(left, -1)));
    List<Expr> results =
        new ArrayList<>(
            out.add(
                new Loop(
                    Builder.varsLike(carried),
                    null,
                    carried,
                    inits,
                    body.build(next),
                    group.line())));
    Expr finished = Exprs.eq(results.remove(results.size() - 1), Const.ofLong(0));
    for (IndexFunction function : derived) {
      int position = group.carried().indexOf(function.carried());
      results.set(
          position,
          Exprs.select(
              finished, before(group.counted().to(), function, group), results.get(position)));
    }
    return out.build(results);
  }

  private static Expr before(Expr iteration, IndexFunction function, Loop group) {
    return Cloner.substitute(function.next(), group.index(), Exprs.add(iteration, -1));
  }

  private static List<Expr> withLast(List<Expr> values, Expr last) {
    List<Expr> all = new ArrayList<>(values);
    all.add(last);
    return all;
  }
}
