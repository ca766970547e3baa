package dev.loopopt.transform;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Scope;
import dev.loopopt.analysis.TripCount;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The part of a loop's range in which comparisons, clamps and remainders of its index have one
 * outcome, for all iterations of the loops inside it. Of the outcomes of each, it takes the one
 * that leaves the most iterations, going by the values seen.
 */
final class Interior {
  /** What a loop's end is taken to be where no value was seen. Other unknowns count as one. */
  private static final int TYPICAL_END = 1000;

  /** An operation has {@code value} wherever each polynomial is at least zero. */
  private record Outcome(Expr value, List<Polynomial> nonNegative) {
    Outcome(Expr value, Polynomial... nonNegative) {
      this(value, List.of(nonNegative));
    }
  }

  /** A range of indices, and what a guard must show for it to be right. */
  private record Limits(Expr from, Expr to, Expr premise) {}

  private final Loop loop;
  private final Set<Var> local;
  private final int outerDepth;
  private final boolean mayFollowOuterIndices;
  private final Map<Expr, Expr> decided = new HashMap<>();
  private Scope scope;
  private Limits limits;

  /** With {@code mayFollowOuterIndices}, the limits may change with the loops around this one. */
  Interior(Loop loop, Scope around, boolean mayFollowOuterIndices) {
    this.loop = loop;
    this.local = Walk.defined(loop);
    this.outerDepth = around.ranges().size();
    this.mayFollowOuterIndices = mayFollowOuterIndices;
    this.scope = around.inside(loop);
    this.limits = new Limits(loop.counted().from(), loop.counted().to(), Const.TRUE);
    Cloner deciding =
        new Cloner() {
          @Override
          protected Expr rewrite(Apply source, List<Expr> args) {
            Expr plain = super.rewrite(source, args);
            Expr value = plain instanceof Apply apply ? decide(apply) : null;
            if (value != null) {
              decided.put(source, value);
            }
            return value == null ? plain : value;
          }
        };
    for (Loop inner : Walk.all(loop.body(), Loop.class)) {
      Loop.Range range = inner.range();
      if (range != null) {
        scope = scope.inside(range.between(deciding.expr(range.from()), deciding.expr(range.to())));
      }
    }
    deciding.exprs(Walk.roots(loop.body()));
  }

  Expr from() {
    return limits.from();
  }

  Expr to() {
    return limits.to();
  }

  /** That no operand or limit wraps around. */
  Expr premise() {
    return limits.premise();
  }

  boolean decides(Expr expr) {
    return decided.containsKey(expr);
  }

  /** A copy of the loop that is right for the indices in the interior. */
  Loop specialized() {
    return new Cloner() {
      @Override
      protected Expr rewrite(Apply source, List<Expr> args) {
        Expr value = decided.get(source);
        return value == null ? super.rewrite(source, args) : expr(value);
      }
    }.copy(loop);
  }

  /** The likely number of iterations between two bounds. */
  long estimate(Expr from, Expr to) {
    Set<Expr> ending = Walk.expressions(List.of(loop.counted().to()));
    Cloner guess = new Cloner();
    for (Expr part : Walk.expressions(List.of(from, to))) {
      if (part.type() == Prim.INT && !(part instanceof Const)) {
        OptionalLong seen = observed(part);
        int depth = scope.depthOf(part);
        if (seen.isPresent()) {
          guess.bind(part, Const.of((int) seen.getAsLong()));
        } else if (depth >= 0) {
          Loop.Range outer = scope.ranges().get(depth);
          guess.bind(part, Const.of((int) observed(outer.to()).orElse(TYPICAL_END) / 2));
        } else if (part instanceof Var || part.is(Op.LENGTH)) {
          guess.bind(part, Const.of(ending.contains(part) ? TYPICAL_END : 1));
        }
      }
    }
    return guess.expr(from) instanceof Const first && guess.expr(to) instanceof Const end
        ? Math.max(0, end.bits() - first.bits())
        : 0;
  }

  private OptionalLong observed(Expr value) {
    if (value instanceof Const constant) {
      return OptionalLong.of(constant.bits());
    }
    return scope.facts().isInvariant(value) ? scope.facts().observed(value) : OptionalLong.empty();
  }

  private @Nullable Expr decide(Apply apply) {
    boolean tests =
        switch (apply.op()) {
          case LT, LE, EQ, MIN, MAX, ABS, REM -> apply.arg(0).type() == Prim.INT;
          default -> false;
        };
    if (!tests || !isAffine(apply)) {
      return null;
    }
    Bounds bounds = new Bounds(scope.facts());
    Polynomial a = bounds.exact(apply.arg(0), scope);
    Polynomial b = apply.is(Op.ABS) ? Polynomial.ZERO : bounds.exact(apply.arg(1), scope);
    if (a == null || b == null) {
      return null;
    }
    Expr value = null;
    Limits best = limits;
    long whole = estimate(loop.counted().from(), loop.counted().to());
    long most = Math.max(estimate(limits.from(), limits.to()) / 2, whole / 3) - 1;
    for (Outcome outcome : outcomes(apply, a, b)) {
      Limits narrowed = narrow(outcome, bounds.premises());
      if (narrowed != null && estimate(narrowed.from(), narrowed.to()) > most) {
        most = estimate(narrowed.from(), narrowed.to());
        best = narrowed;
        value = outcome.value();
      }
    }
    limits = best;
    return value;
  }

  /** A quick test: the operands vary with the index, and with nothing but indices. */
  private boolean isAffine(Apply apply) {
    boolean indexed = false;
    for (Var variable : apply.vars()) {
      boolean isIndex = scope.depthOf(variable) >= outerDepth;
      if (!isIndex && local.contains(variable)) {
        return false;
      }
      indexed |= isIndex;
    }
    return indexed;
  }

  private static List<Outcome> outcomes(Apply apply, Polynomial a, Polynomial b) {
    Expr left = apply.arg(0);
    Expr right = apply.arg(apply.args().size() - 1);
    Polynomial atMost = b.minus(a);
    Polynomial atLeast = a.minus(b);
    Polynomial below = atMost.plus(-1);
    Polynomial above = atLeast.plus(-1);
    return switch (apply.op()) {
      case LT -> List.of(new Outcome(Const.TRUE, below), new Outcome(Const.FALSE, atLeast));
      case LE -> List.of(new Outcome(Const.TRUE, atMost), new Outcome(Const.FALSE, above));
      case EQ -> List.of(new Outcome(Const.FALSE, below), new Outcome(Const.FALSE, above));
      case MIN -> List.of(new Outcome(left, atMost), new Outcome(right, atLeast));
      case MAX -> List.of(new Outcome(left, atLeast), new Outcome(right, atMost));
      case ABS -> List.of(new Outcome(left, atLeast), new Outcome(Exprs.of(Op.NEG, left), atMost));
      default ->
          List.of(
              new Outcome(left, a, below),
              new Outcome(Ranges.tidy(Exprs.sub(left, right)), atLeast, below.plus(b)));
    };
  }

  private @Nullable Limits narrow(Outcome outcome, Expr exact) {
    Bounds bounds = new Bounds(scope.facts());
    Expr from = limits.from();
    Expr to = limits.to();
    for (Polynomial slack : outcome.nonNegative()) {
      Polynomial least = leastOverInnerLoops(slack, bounds);
      if (least == null) {
        return null;
      }
      Polynomial slope = least.coefficient(loop.index());
      Polynomial rest = least.without(loop.index());
      Polynomial limit = slope.is(1) ? rest.times(-1) : rest.plus(1);
      Expr bound = limit.toExpr(Prim.INT);
      if (!(slope.is(1) || slope.is(-1))
          || limit.usesAny(local)
          || !(mayFollowOuterIndices || scope.facts().isInvariant(bound))
          || !bounds.requireNonNegative(limit.plus(TripCount.LIMIT), scope)
          || !bounds.requireNonNegative(limit.times(-1).plus(TripCount.LIMIT), scope)) {
        return null;
      }
      from = slope.is(1) ? Ranges.max(from, bound) : from;
      to = slope.is(1) ? to : Ranges.min(to, bound);
    }
    Expr premise = Exprs.and(exact, bounds.premises());
    return observed(premise).orElse(1) == 0
        ? null
        : new Limits(from, to, Exprs.and(limits.premise(), premise));
  }

  private @Nullable Polynomial leastOverInnerLoops(Polynomial value, Bounds bounds) {
    Polynomial least = value;
    for (int depth = scope.ranges().size() - 1; depth > outerDepth; depth--) {
      Loop.Range range = scope.ranges().get(depth);
      Polynomial factor = least.coefficient(range.index());
      if (!factor.is(0)) {
        boolean rising = factor.constant() > 0;
        Polynomial end = bounds.exact(rising ? range.from() : range.to(), scope);
        if (end == null || !factor.isConstant()) {
          return null;
        }
        least = least.without(range.index()).plus(factor.times(end.plus(rising ? 0 : -1)));
      }
    }
    return least;
  }
}
