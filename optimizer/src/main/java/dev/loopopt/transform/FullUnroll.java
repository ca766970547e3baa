package dev.loopopt.transform;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a loop of a few iterations by that many copies of its body. Always legal. {@link
 * Simplify} then folds the branches on the index.
 *
 * <pre>
 * for (c = 0; c < 3; c++) s += a[p + c];
 * s += a[p]; s += a[p + 1]; s += a[p + 2];
 * </pre>
 */
public final class FullUnroll {
  private static final int MAX_TRIPS = 16;
  private static final int MAX_SIZE = 256;

  /** A longer loop over memory may be the one to vectorize. */
  private static final int FEW_ACCESSES = 5;

  private static final int FEW_COMPUTATIONS = 8;

  private FullUnroll() {}

  /** Null unless the trip count is a constant and the copies fit the budget. */
  public static @Nullable Body apply(Loop loop) {
    Integer trips = Iterations.constantCount(loop);
    if (trips == null || trips > MAX_TRIPS || trips * Iterations.size(loop.body()) > MAX_SIZE) {
      return null;
    }
    Builder out = new Builder();
    List<Expr> values = Iterations.repeat(loop, loop.counted().from(), trips, loop.inits(), out);
    if (!loop.hasBreak()) {
      return out.build(values);
    }
    // The breaks need a loop to leave, so the copies stand in one that never repeats.
    out.add(new Stmt.Break(Const.TRUE, values, loop.line()));
    return Body.of(
        new Loop(
            loop.results(), null, loop.carried(), loop.inits(), out.build(values), loop.line()));
  }

  /** Whether unrolling this inner loop leaves the loop around it a better one to vectorize. */
  static boolean pays(Loop loop) {
    Integer trips = Iterations.constantCount(loop);
    return trips != null
        && !loop.hasBreak()
        && !Walk.has(loop.body(), Loop.class)
        && trips <= (touchesOnlyBytes(loop) ? FEW_COMPUTATIONS : FEW_ACCESSES);
  }

  /** Such a loop packs or unpacks one number, if it touches memory at all. */
  private static boolean touchesOnlyBytes(Loop loop) {
    return Walk.all(loop, Stmt.Access.class).stream()
        .allMatch(access -> access.type() == Prim.BYTE);
  }
}
