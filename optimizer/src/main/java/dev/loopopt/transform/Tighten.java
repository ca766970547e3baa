package dev.loopopt.transform;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import org.jspecify.annotations.Nullable;

/**
 * Drops the operands of a range's minimum or maximum that the enclosing ranges rule out, and
 * unrolls what thereby turns out to have a few iterations, such as the corners that jamming leaves.
 */
final class Tighten {
  private static final int MAX_UNROLLED = 7;

  private Tighten() {}

  static Body run(Body body, Scope scope) {
    return LoopWalk.innerFirst(body, scope, Tighten::apply);
  }

  private static @Nullable Body apply(Loop loop, Scope scope) {
    if (!Loops.isFull(loop)) {
      return null;
    }
    Loop.Range range = loop.counted();
    Loop tight = loop.with(range.between(tighten(range.from(), scope), tighten(range.to(), scope)));
    Integer count = Iterations.constantCount(tight);
    Body unrolled =
        count != null && count <= MAX_UNROLLED && Loops.isInnermost(loop)
            ? FullUnroll.apply(tight)
            : null;
    return unrolled != null ? unrolled : Body.of(tight);
  }

  private static Expr tighten(Expr bound, Scope scope) {
    if (!bound.is(Op.MIN) && !bound.is(Op.MAX)) {
      return bound;
    }
    Expr a = tighten(bound.arg(0), scope);
    Expr b = tighten(bound.arg(1), scope);
    if (isAtMost(a, b, scope)) {
      return bound.is(Op.MIN) ? a : b;
    }
    if (isAtMost(b, a, scope)) {
      return bound.is(Op.MIN) ? b : a;
    }
    return bound.is(Op.MIN) ? Exprs.min(a, b) : Exprs.max(a, b);
  }

  private static boolean isAtMost(Expr a, Expr b, Scope scope) {
    Bounds bounds = new Bounds(scope.facts());
    Polynomial gap = bounds.lower(Polynomial.of(b).minus(Polynomial.of(a)), scope.unconditional());
    return gap != null
        && gap.isConstant()
        && gap.constant() >= 0
        && scope.facts().assume(bounds.premises(), "indices do not wrap");
  }
}
