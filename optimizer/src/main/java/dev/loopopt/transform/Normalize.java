package dev.loopopt.transform;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reference;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a counted loop start at zero and step by one. Always legal.
 *
 * <pre>
 * for (i = m; i < n; i += 3) f(i);
 * for (t = 0; t < (n - m + 2) / 3; t++) f(m + 3 * t);
 * </pre>
 */
public final class Normalize {
  private Normalize() {}

  /** Null if the loop is not counted, or is normal already. */
  public static @Nullable Body apply(Loop loop) {
    boolean normal =
        !loop.isCounted() || (loop.counted().step() == 1 && Const.is(loop.counted().from(), 0));
    return normal ? null : Body.of(normalized(loop));
  }

  /**
   * Whether the range slides with an outer index and keeps its length, as a filter's window does.
   */
  static boolean isWindow(Loop loop, Scope scope) {
    if (!Iterations.hasUnitStep(loop)) {
      return false;
    }
    Loop.Range range = loop.counted();
    Expr length = Ranges.tidy(Exprs.sub(range.to(), range.from()));
    return scope.ranges().stream()
        .anyMatch(
            outer ->
                outer.step() == 1
                    && range.from().uses(outer.index())
                    && !length.uses(outer.index()));
  }

  /** Counts from the start of the tile, in each innermost loop that indexes by that distance. */
  public static Body inTiles(Body body, Scope scope) {
    return LoopWalk.innermost(body, scope, Normalize::inTile);
  }

  private static @Nullable Body inTile(Loop loop, Scope scope) {
    Expr start = loop.isCounted() ? Expansion.tileStart(loop.counted().from(), scope) : null;
    if (start == null) {
      return null;
    }
    Loop.Range range = loop.counted();
    Polynomial distance = Polynomial.atom(range.index()).minus(Polynomial.atom(start));
    if (Reference.in(loop, scope).stream().noneMatch(access -> access.index().equals(distance))) {
      return null;
    }
    Body body =
        new Cloner() {
          @Override
          protected Expr rewrite(Apply source, List<Expr> args) {
            Expr value = super.rewrite(source, args);
            return value.type() == Prim.INT
                    && Polynomial.of(value).equals(Polynomial.atom(range.index()))
                ? range.index()
                : value;
          }
        }.bind(range.index(), Exprs.add(range.index(), start)).body(loop.body());
    Expr from = Ranges.tidy(Exprs.sub(range.from(), start));
    return Body.of(loop.with(body).with(range.between(from, Exprs.sub(range.to(), start))));
  }

  /** The counted loop itself if it steps by one, else its normal form. */
  static Loop withUnitStep(Loop loop) {
    return loop.counted().step() == 1 ? loop : normalized(loop);
  }

  static Loop normalized(Loop loop) {
    Loop.Range range = loop.counted();
    Var count = range.index().fresh();
    Expr span = Ranges.tidy(Exprs.add(Exprs.sub(range.to(), range.from()), range.step() - 1L));
    Expr trips = Exprs.of(Op.DIV, span, Const.of(range.step()));
    Expr index = Exprs.add(range.from(), Exprs.mul(count, range.step()));
    Body body = new Cloner().bind(range.index(), index).body(loop.body());
    return loop.with(new Loop.Range(count, Const.of(0), trips, 1)).with(body);
  }
}
