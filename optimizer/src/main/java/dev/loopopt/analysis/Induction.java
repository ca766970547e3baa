package dev.loopopt.analysis;

import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A carried {@code int} or {@code long} that grows by an invariant step in every iteration. Its
 * closed forms wrap exactly as the repeated addition does.
 *
 * @param position its place among the loop's carried variables
 */
public record Induction(int position, Var variable, Expr init, Expr step) {
  /** The loop's induction variables, in the order carried. */
  public static List<Induction> of(Loop loop) {
    Set<Var> variant = Walk.defined(loop);
    List<Induction> found = new ArrayList<>();
    for (int position = 0; position < loop.carried().size(); position++) {
      Var variable = loop.carried().get(position);
      if (variable.type() == Prim.INT || variable.type() == Prim.LONG) {
        Optional<Polynomial> step = step(loop, position);
        if (step.isPresent() && !step.get().usesAny(variant)) {
          Expr amount = step.get().toExpr(variable.type().lane());
          found.add(new Induction(position, variable, loop.inits().get(position), amount));
        }
      }
    }
    return found;
  }

  private static Optional<Polynomial> step(Loop loop, int position) {
    Var variable = loop.carried().get(position);
    Expr next = loop.body().yields().get(position);
    if (next.uses(variable)) {
      return Optional.of(Polynomial.of(next).minus(Polynomial.atom(variable)));
    }
    if (!loop.isCounted() || loop.counted().step() != 1 || variable.type() != Prim.INT) {
      return Optional.empty();
    }
    // A linear function of the index, when it also gives the initial value one iteration early.
    Expr early = Cloner.substitute(next, loop.index(), Exprs.add(loop.counted().from(), -1));
    return Polynomial.of(early).equals(Polynomial.of(loop.inits().get(position)))
        ? Polynomial.of(next).stride(loop.index())
        : Optional.empty();
  }

  /** The value after an {@code int} number of iterations. */
  public Expr after(Expr iterations) {
    Prim type = variable.type().lane();
    Expr value = Exprs.add(init, Exprs.mul(step, Exprs.convert(iterations, type)));
    return Polynomial.of(value).toExpr(type);
  }
}
