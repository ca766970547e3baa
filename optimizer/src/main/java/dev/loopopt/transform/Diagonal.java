package dev.loopopt.transform;

import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Walk;
import java.util.Optional;
import java.util.function.Function;

/**
 * Isolates the iteration whose index equals that of a loop around it, so that the others no longer
 * test for it. Always legal.
 *
 * <pre>
 * for (j = 0; j &lt; n; j++) if (j != i) f(j);
 * for (j &lt; i) f(j); for (j &gt; i) f(j);
 * </pre>
 */
public final class Diagonal {
  private Diagonal() {}

  /** The body's comparison of the two indices, if it has one. */
  public static Optional<Expr> test(Loop loop, Scope scope) {
    for (Expr value : Walk.expressions(Walk.roots(loop.body()))) {
      if (value.is(Op.EQ)
          && value.args().contains(loop.index())
          && scope.depthOf(other(value, loop)) >= 0) {
        return Optional.of(value);
      }
    }
    return Optional.empty();
  }

  public static Body split(Loop loop, Scope scope) {
    Expr test = test(loop, scope).orElseThrow();
    Expr at = other(test, loop);
    Function<Loop, Body> beside =
        part -> {
          Expr own = Cloner.substitute(test, loop.index(), part.index());
          return Body.of(part.with(new Cloner().bind(own, Const.FALSE).body(part.body())));
        };
    return Simplify.run(Ranges.around(loop, at, beside), Aliasing.DISTINCT);
  }

  private static Expr other(Expr test, Loop loop) {
    return test.arg(test.arg(0).equals(loop.index()) ? 1 : 0);
  }
}
