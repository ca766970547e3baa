package dev.loopopt.transform;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tests a counted loop at the bottom. Always legal. The result has no range.
 *
 * <pre>
 * for (i = m; i < n; i++) f(i);
 * if (m < n) { i = m; do f(i); while (++i < n); }
 * </pre>
 */
public final class Invert {
  private Invert() {}

  /** Null if the loop is not counted; {@link Rotate} does the same for such a loop. */
  public static @Nullable Body apply(Loop loop) {
    Loop.Range range = loop.range();
    if (range == null) {
      return null;
    }
    Builder body = new Builder();
    List<Expr> next = body.addAll(loop.body());
    Expr following = Exprs.add(range.index(), range.step());
    body.add(new Stmt.Break(Exprs.le(range.to(), following), next, loop.line()));
    Body tested = body.build(Ranges.plus(next, following));
    Body inverted =
        Iterations.carrying(loop, null, List.of(range.index()), List.of(range.from()), tested);
    Builder out = new Builder();
    Expr enters = Exprs.lt(range.from(), range.to());
    return out.build(out.branch(enters, inverted, Body.yielding(loop.inits())));
  }
}
