package dev.loopopt.plan;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Scope;
import dev.loopopt.analysis.Update;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.transform.IfConvert;
import dev.loopopt.transform.Loops;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Bounds the variables that keep one of a loop's indices, as {@code if (a[i] > a[best]) best = i}
 * does. What holds for the first value, and for every value that the loop could assign, holds for
 * the variable.
 */
final class KeptIndices {
  /** A variable is {@code first}, or else {@code later} at some index of the range. */
  private record Origin(Expr first, Expr later, Loop.Range range) {}

  private final Map<Var, Origin> origins = new HashMap<>();

  /** Notes the loop's carried variables of this kind, and its results unless it can end early. */
  void learn(Loop loop) {
    if (!loop.isCounted() || loop.carried().isEmpty()) {
      return;
    }
    Loop flat = Loops.isInnermost(loop) ? loop.with(IfConvert.run(loop.body())) : loop;
    Set<Var> computed = Walk.defined(flat);
    computed.remove(loop.index());
    for (int i = 0; i < loop.carried().size(); i++) {
      Update update = Update.of(flat, loop.carried().get(i));
      if (update != null
          && update.value().uses(loop.index())
          && !update.value().usesAny(computed)) {
        // It was assigned in some other iteration than the one that reads it.
        Var index = loop.index().fresh();
        Loop.Range own = loop.counted();
        Origin origin =
            new Origin(
                loop.inits().get(i),
                Cloner.substitute(update.value(), loop.index(), index),
                new Loop.Range(index, own.from(), own.to(), own.step()));
        origins.put(update.carried(), origin);
        if (!loop.hasBreak()) {
          origins.put(loop.results().get(i), origin);
        }
      }
    }
  }

  /** As {@link Bounds#ensure}, for a condition that may read such variables. */
  boolean ensure(Expr condition, Scope scope, String purpose) {
    for (Var variable : condition.vars()) {
      Origin origin = origins.get(variable);
      if (origin != null) {
        return Bounds.ensure(condition, scope, purpose)
            || (ensure(
                    Cloner.substitute(condition, variable, origin.later),
                    scope.inside(origin.range),
                    purpose)
                && ensure(
                    Cloner.substitute(
                        unlessExcluded(condition, variable, scope), variable, origin.first),
                    scope,
                    purpose));
      }
    }
    return Bounds.ensure(condition, scope, purpose);
  }

  /** A first value such as -1 need not pass where a branch keeps it out. */
  private static Expr unlessExcluded(Expr condition, Var variable, Scope scope) {
    Expr either = condition;
    for (Expr known : scope.conditions()) {
      either = known.vars().equals(Set.of(variable)) ? Exprs.or(Exprs.not(known), either) : either;
    }
    return either;
  }
}
