package dev.loopopt.transform;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes the first and the last iteration out of a counted loop. Always legal.
 *
 * <pre>
 * for (i = 0; i < n; i++) f(i);
 * if (0 < n) f(0);  for (i = 1; i < n - 1; i++) f(i);  if (1 < n) f(n - 1);
 * </pre>
 *
 * {@link WrapAround} peels by way of {@link IndexSplit}, and only where that removes a variable.
 */
public final class Peel {
  private Peel() {}

  /** Null unless the loop is counted in steps of one. */
  public static @Nullable Body apply(Loop loop) {
    if (!Iterations.hasUnitStep(loop)) {
      return null;
    }
    Loop.Range range = loop.counted();
    Expr second = Exprs.add(range.from(), 1);
    Expr last = Exprs.add(range.to(), -1);
    return Ranges.sequence(
        loop,
        List.of(
            new Ranges.Piece(range.from(), Ranges.min(range.to(), second), Peel::atMostOnce),
            new Ranges.Piece(second, last),
            new Ranges.Piece(Ranges.max(second, last), range.to(), Peel::atMostOnce)));
  }

  /** A loop of no more than one iteration as a branch, unless a break needs it as a loop. */
  static Body atMostOnce(Loop loop) {
    if (loop.hasBreak()) {
      return Body.of(loop);
    }
    Loop.Range range = loop.counted();
    Builder once = new Builder();
    Body then = once.build(Iterations.repeat(loop, range.from(), 1, loop.inits(), once));
    Builder out = new Builder();
    Expr enters = Exprs.lt(range.from(), range.to());
    return out.build(out.branch(enters, then, Body.yielding(loop.inits())));
  }
}
