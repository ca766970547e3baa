package dev.loopopt.transform;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reference;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a buffer's elements from where the iteration has copied them, so that the buffer no longer
 * ties the iterations together.
 *
 * <pre>
 * for (j) { for (k) t[k] = b[k][j]; for (i) for (k) f(t[k]); }
 * for (j) { for (k) t[k] = b[k][j]; for (i) for (k) f(b[k][j]); }
 * </pre>
 *
 * The copy must be the only store to either array, and a guard shows that it covers what is read.
 */
public final class ForwardCopies {
  /** An inner loop that fills a buffer at consecutive indices, and its place in the body. */
  private record Copy(int position, Loop loop, Stmt.Load load, Stmt.Store store) {}

  private ForwardCopies() {}

  public static boolean applies(Loop loop) {
    return find(loop) != null;
  }

  public static Loop run(Loop loop, Scope scope) {
    Copy copy = find(loop);
    Map<Stmt, Stmt> forwarded = new HashMap<>();
    for (Reference reference : Reference.in(loop, scope)) {
      if (copy != null
          && reference.access() instanceof Stmt.Load read
          && read.array().equals(copy.store.array())
          && reference.path().get(0).position() > copy.position) {
        forwarded.put(read, fromSource(read, copy, reference.scope()));
      }
    }
    if (forwarded.isEmpty()) {
      throw new Declined(Cause.DEPENDENCE, "no copy is read back", loop.line());
    }
    return loop.with(
        new Cloner() {
          @Override
          public void statement(Stmt source, Builder out) {
            super.statement(
                source instanceof Stmt.Load ? forwarded.getOrDefault(source, source) : source, out);
          }
        }.body(loop.body()));
  }

  private static Stmt.Load fromSource(Stmt.Load read, Copy copy, Scope scope) {
    Loop.Range range = copy.loop.counted();
    Polynomial offset = Polynomial.of(copy.store.index()).without(range.index());
    Polynomial at = Polynomial.of(read.index()).minus(offset);
    Expr index = at.toExpr(range.index().type().lane());
    Expr copied = Exprs.and(Exprs.le(range.from(), index), Exprs.lt(index, range.to()));
    if (!scope.isRegular(at)
        || !Bounds.ensureExact(index, scope)
        || !Bounds.ensure(copied, scope, "a buffer holds what is read")) {
      throw new Declined(Cause.DEPENDENCE, "a buffer is read beyond its copy", read.line());
    }
    Cloner source = new Cloner().bind(range.index(), index);
    return new Stmt.Load(
        read.result(),
        source.expr(copy.load.array()),
        source.expr(copy.load.index()),
        read.when(),
        read.line());
  }

  private static @Nullable Copy find(Loop outer) {
    List<Stmt> statements = outer.body().statements();
    for (int position = 0; position + 1 < statements.size(); position++) {
      if (statements.get(position) instanceof Loop inner
          && Loops.isFull(inner)
          && Loops.isCopy(inner)
          && inner.body().statements().get(0) instanceof Stmt.Load load
          && inner.body().statements().get(1) instanceof Stmt.Store store
          && fillsBuffer(store, inner, outer)
          && load.when().equals(store.when())
          && Walk.all(outer, Stmt.Store.class).stream()
              .noneMatch(
                  other ->
                      Reference.mayBeSame(other.array(), load.array())
                          || (!other.equals(store)
                              && Reference.mayBeSame(other.array(), store.array())))) {
        return new Copy(position, inner, load, store);
      }
    }
    return null;
  }

  /** Whether every iteration of {@code outer} stores to the same consecutive elements. */
  private static boolean fillsBuffer(Stmt.Store store, Loop inner, Loop outer) {
    Polynomial index = Polynomial.of(store.index());
    return store.when().equals(Const.TRUE)
        && !store.array().usesAny(Walk.defined(outer))
        && index.coefficient(inner.index()).is(1)
        && !index.without(inner.index()).usesAny(Walk.defined(outer));
  }
}
