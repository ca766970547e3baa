package dev.loopopt.transform;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import java.util.List;

/**
 * Runs two, three or four iterations in one.
 *
 * <pre>
 * for (i = 0; i < n; i++) f(i);
 * for (i = 0; i < n - 1; i += 2) { f(i); f(i + 1); }  for (i = n & -2; i < n; i++) f(i);
 * </pre>
 *
 * Every effect and break keeps its order, so this is always legal. A constant trip count that the
 * factor divides needs no remainder loop. A loop that is not counted keeps its test in each copy.
 */
public final class Unroll {
  private static final int MAX_FACTOR = 4;

  private Unroll() {}

  /**
   * Unrolls the loop, and yields its results.
   *
   * @param requested the factor, or zero for the largest that divides a constant trip count
   */
  public static Body apply(Loop loop, int requested) {
    Integer trips = Iterations.constantCount(loop);
    int factor = requested != 0 ? requested : factorFor(trips == null ? 0 : trips);
    if (!loop.isCounted() || (trips != null && trips % factor == 0)) {
      return repeated(loop, factor);
    }
    Loop unit = Normalize.withUnitStep(loop);
    Loop.Range range = unit.counted();
    Expr lastStart = Ranges.tidy(Exprs.add(range.to(), 1L - factor));
    return Ranges.sequence(
        unit,
        List.of(
            new Ranges.Piece(range.from(), lastStart, part -> repeated(part, factor)),
            new Ranges.Piece(Ranges.wholeGroupsEnd(range, factor), range.to())));
  }

  private static int factorFor(int trips) {
    for (int factor = MAX_FACTOR; factor > 1; factor--) {
      if (trips % factor == 0) {
        return factor;
      }
    }
    return MAX_FACTOR;
  }

  private static Body repeated(Loop loop, int factor) {
    Loop.Range range = loop.range();
    Builder body = new Builder();
    Expr first = range == null ? Const.of(0) : range.index();
    Loop wide = loop.with(body.build(Iterations.repeat(loop, first, factor, loop.carried(), body)));
    return Body.of(
        range == null
            ? wide
            : wide.with(
                new Loop.Range(range.index(), range.from(), range.to(), range.step() * factor)));
  }
}
