package dev.loopopt.transform;

import dev.loopopt.analysis.Induction;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.Set;

/**
 * Computes from the index a variable that only lags behind it.
 *
 * <pre>
 * for (i = 0, p = n - 1; i < n; p = i++) f(p);
 * for (i = 0; i < n; i++) f(i <= 0 ? n - 1 : i - 1);
 * </pre>
 *
 * Always legal, also where the loop holds checks. Guards can then bound the value, and {@link
 * IndexSplit} peels the first iteration, which removes the select.
 */
public final class WrapAround {
  private WrapAround() {}

  /** Returns the very same body if it has no such variable. */
  public static Body run(Body body) {
    return Bodies.mapInner(
        body,
        (owner, inner) ->
            owner instanceof Loop loop && loop.isCounted()
                ? substituted(loop.with(run(inner)))
                : run(inner));
  }

  /** Whether the next value of a carried variable depends on nothing in the loop but its index. */
  static boolean followsIndex(Loop loop, int slot) {
    Set<Var> variant = Walk.defined(loop);
    variant.remove(loop.index());
    return !loop.body().yields().get(slot).usesAny(variant);
  }

  private static Body substituted(Loop loop) {
    Loop.Range range = loop.counted();
    Expr previous = Exprs.add(range.index(), -range.step());
    Cloner values = null;
    for (int slot = 0; slot < loop.carried().size(); slot++) {
      Var variable = loop.carried().get(slot);
      if (!variable.type().isReference()
          && followsIndex(loop, slot)
          && needsSelect(loop, variable)) {
        Expr later = Cloner.substitute(loop.body().yields().get(slot), range.index(), previous);
        Expr first = Exprs.le(range.index(), range.from());
        values = values == null ? new Cloner() : values;
        values.bind(variable, Bodies.choose(variable.type(), first, loop.inits().get(slot), later));
      }
    }
    return values == null ? loop.body() : values.body(loop.body());
  }

  /** An induction variable has a closed form without a select. */
  private static boolean needsSelect(Loop loop, Var variable) {
    for (Induction induction : Induction.of(loop)) {
      if (induction.variable().equals(variable)) {
        return false;
      }
    }
    return Walk.used(loop.body()).contains(variable);
  }
}
