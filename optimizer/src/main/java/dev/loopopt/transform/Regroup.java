package dev.loopopt.transform;

import dev.loopopt.analysis.Reductions;
import dev.loopopt.analysis.Reductions.Reduction;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Steps a polynomial hash by a power of its multiplier, so that only one multiplication in four
 * waits for the hash so far. Exact, since integers wrap alike in any grouping.
 *
 * <pre>{@code h = m * h + a[i];  ->  h = m*m*m*m * h + (((a[i] * m + a[i + 1]) * m + ...);}</pre>
 */
public final class Regroup {
  private static final int TERMS = 4;

  private Regroup() {}

  /** Null unless the loop runs its whole range and has a hash that nothing else reads. */
  public static @Nullable Body apply(Loop loop) {
    if (!Loops.isFull(loop)
        || loop.carried().stream().noneMatch(carried -> hash(loop, carried).isPresent())) {
      return null;
    }
    return new Cloner() {
      @Override
      public void statement(Stmt source, Builder out) {
        Stmt copy = copy(source);
        out.add(
            copy instanceof Loop unrolled && unrolled.counted().step() == TERMS
                ? regrouped(unrolled)
                : copy);
      }
    }.body(Unroll.apply(loop, TERMS));
  }

  private static Loop regrouped(Loop loop) {
    List<Expr> next = new ArrayList<>();
    for (Var carried : loop.carried()) {
      next.add(
          hash(loop, carried)
              .map(hash -> Exprs.add(Exprs.mul(carried, hash.factor()), hash.term()))
              .orElse(Reductions.next(loop, carried)));
    }
    return loop.with(new Body(loop.body().statements(), next));
  }

  private static Optional<Reduction> hash(Loop loop, Var carried) {
    return Reductions.of(loop, carried, false)
        .filter(
            sum ->
                sum.isScaled()
                    && !sum.isWrapped()
                    && carried.type().lane().bits() >= Integer.SIZE
                    && !Reductions.isObserved(loop, List.of(carried)));
  }
}
