package dev.loopopt.transform;

import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits a range into borders and an {@link Interior}, where the body no longer compares, clamps or
 * wraps its index.
 *
 * <pre>
 * for (x = 0; x < w; x++) f(max(x - 1, 0), min(x + 1, w - 1));
 * for (x = 0; x < 1; x++) ...;  for (x = 1; x < w - 1; x++) f(x - 1, x + 1);  for (; x < w; x++) ...;
 * </pre>
 *
 * Iterations keep their order. It is legal behind a guard that the compared values do not wrap.
 */
public final class IndexSplit {
  /** The statements and operations in the largest body that gets borders. */
  private static final int MAX_SIZE = 400;

  private final boolean atOuterIndices;

  private IndexSplit(boolean atOuterIndices) {
    this.atOuterIndices = atOuterIndices;
  }

  /**
   * Splits each loop that gains an interior, then the loops inside that. Returns the very same body
   * if there is none.
   *
   * @param atOuterIndices whether to split at points such as {@code j == i} too, which makes a
   *     rectangular nest triangular
   */
  public static Body run(Body body, Scope scope, boolean atOuterIndices) {
    IndexSplit pass = new IndexSplit(atOuterIndices);
    return LoopWalk.outerFirst(body, scope, (loop, at) -> pass.split(loop, at, true));
  }

  private @Nullable Body split(Loop loop, Scope scope, boolean splitsBorders) {
    if (!Iterations.hasUnitStep(loop)) {
      return null;
    }
    Interior interior = new Interior(loop, scope, atOuterIndices);
    if (!simplifiesBody(interior, loop)
        || Iterations.size(loop.body()) > MAX_SIZE
        || !scope.facts().assume(interior.premise(), "the compared indices do not wrap")) {
      return null;
    }
    Loop.Range range = loop.counted();
    Loop plain =
        loop.hasBreak() ? Ranges.reportingExit(interior.specialized()) : interior.specialized();
    List<Ranges.Piece> pieces = new ArrayList<>();
    pieces.add(
        new Ranges.Piece(
            interior.from(),
            interior.to(),
            part -> {
              Loop inner = Ranges.part(plain, interior.from(), interior.to(), part.inits());
              return Body.of(inner.with(run(inner.body(), scope.inside(inner), atOuterIndices)));
            }));
    long large = splitsBorders ? interior.estimate(range.from(), range.to()) / 4 : Long.MAX_VALUE;
    if (!interior.from().equals(range.from())) {
      Expr end = Ranges.min(range.to(), interior.from());
      boolean again = interior.estimate(range.from(), end) > large;
      pieces.add(0, new Ranges.Piece(range.from(), end, part -> border(part, scope, again)));
    }
    if (!interior.to().equals(range.to())) {
      Expr start = Ranges.max(interior.from(), interior.to());
      boolean again = interior.estimate(start, range.to()) > large;
      pieces.add(new Ranges.Piece(start, range.to(), part -> border(part, scope, again)));
    }
    return Ranges.sequence(loop, pieces);
  }

  /** A border that holds much of the range gets an interior of its own. */
  private Body border(Loop part, Scope scope, boolean isLarge) {
    Loop.Range range = part.counted();
    Expr single = Ranges.min(range.to(), Exprs.add(range.from(), 1));
    if (single.equals(range.to())) {
      return Peel.atMostOnce(part);
    }
    Body further = isLarge ? split(part, scope, false) : null;
    return further == null ? Body.of(part) : further;
  }

  /** Simpler bounds of an inner loop repay the copies only where they make it a sliding window. */
  private static boolean simplifiesBody(Interior interior, Loop loop) {
    List<Expr> roots = new ArrayList<>(loop.body().yields());
    for (Stmt statement : Walk.all(loop.body(), Stmt.class)) {
      if (statement instanceof Loop inner
          && inner.isCounted()
          && decidesAny(interior, List.of(inner.counted().from()))
          && decidesAny(interior, List.of(inner.counted().to()))) {
        return true;
      }
      roots.addAll(statement instanceof Loop inner ? inner.body().yields() : statement.operands());
    }
    return decidesAny(interior, roots);
  }

  private static boolean decidesAny(Interior interior, List<Expr> roots) {
    for (Expr expr : Walk.expressions(roots)) {
      if (interior.decides(expr)) {
        return true;
      }
    }
    return false;
  }
}
