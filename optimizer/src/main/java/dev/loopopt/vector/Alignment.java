package dev.loopopt.vector;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import dev.loopopt.transform.Loops;
import dev.loopopt.transform.Ranges;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs the first iterations of a long loop one by one, until one of its streams reaches a multiple
 * of the vector size. Arrays are aligned to 8 bytes only, and an access that straddles two cache
 * lines counts twice.
 */
public final class Alignment {
  /** With fewer vectors for each lane, the scalar iterations cost what alignment saves. */
  private static final int MIN_VECTORS_PER_LANE = 8;

  private static final int MIN_VECTORS = 64;

  private Alignment() {}

  /** Whether the loop is sure to run long, and has a stream. A search may end at once. */
  public static boolean pays(Loop loop, int lanes, double trips) {
    return Loops.isInnermost(loop)
        && !loop.hasBreak()
        && trips / lanes >= Math.max(MIN_VECTORS, MIN_VECTORS_PER_LANE * lanes)
        && stream(loop) != null;
  }

  /** Runs the aligned part of the loop as {@code vectorize} makes it. */
  public static Body run(Loop loop, int lanes, Function<Loop, Body> vectorize) {
    Stmt.Access stream = stream(loop);
    if (stream == null) {
      return vectorize.apply(loop);
    }
    Loop.Range range = loop.counted();
    int shift = Integer.numberOfTrailingZeros(stream.type().lane().bytes());
    Expr element =
        Exprs.add(
            Vectors.with(Op.USHR, Exprs.of(Op.ADDRESS, stream.array()), shift),
            Cloner.substitute(stream.index(), loop.index(), range.from()));
    Expr ahead = Vectors.with(Op.AND, Exprs.of(Op.NEG, element), lanes - 1L);
    Expr aligned = Exprs.min(range.to(), Exprs.add(range.from(), ahead));
    return Ranges.sequence(
        loop,
        List.of(
            new Ranges.Piece(range.from(), aligned),
            new Ranges.Piece(aligned, range.to(), vectorize)));
  }

  /** A store if there is one, since it suffers more than a load. */
  private static Stmt.@Nullable Access stream(Loop loop) {
    Stmt.Access found = null;
    for (Stmt.Access access : Walk.all(loop, Stmt.Access.class)) {
      if (EarlyLoads.advancesByOne(access, loop)
          && (found == null || access instanceof Stmt.Store)) {
        found = access;
      }
    }
    return found;
  }
}
