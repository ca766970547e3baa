package dev.loopopt.transform;

import dev.loopopt.analysis.Reductions;
import dev.loopopt.analysis.Reductions.Reduction;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Folds four elements in each iteration, each into an accumulator of its own.
 *
 * <pre>
 * for (i = 0; i < n; i++) s += a[i];
 * for (i = 0; i < n - 3; i += 4) { s += a[i]; t += a[i + 1]; ... }  ...;  s += t + u + v;
 * </pre>
 *
 * Legal for a reduction whose partial results nothing reads: always for integers, minima and
 * maxima, and for floating-point sums and products only when they may be regrouped.
 */
public final class SplitAccumulators {
  private static final int WAYS = 4;

  private SplitAccumulators() {}

  /** Null unless the loop runs its whole range and has such a reduction. */
  public static @Nullable Body apply(Loop loop, boolean relaxedFloatingPoint) {
    if (!loop.isCounted() || loop.hasBreak()) {
      return null;
    }
    List<Reduction> reductions = new ArrayList<>();
    List<Var> carried = new ArrayList<>(loop.carried());
    List<Expr> inits = new ArrayList<>(loop.inits());
    List<Expr> next = new ArrayList<>(loop.body().yields());
    for (Var variable : loop.carried()) {
      Reduction reduction = Reductions.of(loop, variable, relaxedFloatingPoint).orElse(null);
      if (reduction != null
          && !reduction.isScaled()
          && !reduction.isWrapped()
          && !Reductions.isObserved(loop, List.of(variable))) {
        reductions.add(reduction);
        // The accumulators take turns by rotating, which unrolling makes free.
        int slot = carried.indexOf(variable);
        Expr updated = next.get(slot);
        for (int way = 1; way < WAYS; way++) {
          Var extra = variable.fresh();
          next.set(slot, extra);
          slot = carried.size();
          carried.add(extra);
          inits.add(Reductions.identity(reduction.op(), variable.type()));
          next.add(updated);
        }
      }
    }
    if (reductions.isEmpty()) {
      return null;
    }
    Body body = new Body(loop.body().statements(), next);
    Loop rotating =
        new Loop(Builder.varsLike(carried), loop.range(), carried, inits, body, loop.line());
    Body unrolled = Unroll.apply(rotating, WAYS);
    int extra = loop.carried().size();
    List<Expr> results = new ArrayList<>(unrolled.yields().subList(0, extra));
    for (Reduction reduction : reductions) {
      int slot = carried.indexOf(reduction.carried());
      for (int way = 1; way < WAYS; way++) {
        results.set(
            slot, Exprs.of(reduction.op(), results.get(slot), unrolled.yields().get(extra++)));
      }
    }
    return new Body(unrolled.statements(), results);
  }
}
