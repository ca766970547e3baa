package dev.loopopt.transform;

import dev.loopopt.analysis.Dependences;
import dev.loopopt.analysis.Reductions;
import dev.loopopt.analysis.Reductions.Reduction;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A loop as parts that may run in any order, or at once.
 *
 * <pre>
 * for (i = 0; i &lt; n; i++) s += f(i);
 * for each part: { t = 0; for (i = first; i &lt; end; i++) t += f(i); }  s += t0 + t1 + ...;
 * </pre>
 *
 * Legal when no iteration touches an element that another writes, every iteration runs, and each
 * carried value is a reduction or is only read after the loop.
 *
 * @param whole the range to cut up, in steps of one
 * @param part the loop from {@code first} to {@code end}, which yields partial results
 * @param merges for each result, its value after a part, given the one before and the part's own
 */
public record Parts(
    Loop.Range whole,
    List<Expr> inits,
    Var first,
    Var end,
    Loop part,
    List<BinaryOperator<Expr>> merges) {

  /** Null where the iterations are not independent. It may add guards to the scope's facts. */
  public static @Nullable Parts of(Loop original, Scope scope, boolean relaxedFp) {
    if (!original.isCounted() || original.hasBreak() || mayOvertakeEndlessLoop(original)) {
      return null;
    }
    Loop loop = Privatize.run(Normalize.withUnitStep(original), relaxedFp);
    List<Expr> starts = new ArrayList<>();
    List<BinaryOperator<Expr>> merges = new ArrayList<>();
    for (Var carried : loop.carried()) {
      Reduction sum = Reductions.of(loop, carried, relaxedFp).orElse(null);
      if (carried.type().isReference() || Reductions.isObserved(loop, List.of(carried))) {
        return null;
      } else if (sum != null && !sum.isScaled()) {
        starts.add(Reductions.identity(sum.op(), carried.type()));
        merges.add((before, own) -> sum.wrapped(Exprs.of(sum.op(), before, own)));
      } else if (!Reductions.next(loop, carried).uses(carried)) {
        starts.add(Const.zero(carried.type()));
        merges.add((before, own) -> own);
      } else {
        return null;
      }
    }
    if (Walk.has(loop.body(), Stmt.Call.class)
        || new Dependences(original, scope).carried().isPresent()) {
      return null;
    }
    Var first = new Var(Prim.INT, "first");
    Var end = new Var(Prim.INT, "end");
    Loop part = Ranges.part(loop, first, end, starts);
    return new Parts(loop.counted(), loop.inits(), first, end, part, merges);
  }

  /** What holds for every part, none of which is empty. {@code around} holds the whole loop. */
  public Scope scope(Scope around) {
    return around
        .inside(new Loop.Range(first, whole.from(), whole.to(), 1))
        .inside(new Loop.Range(end, Exprs.add(first, 1), Exprs.add(whole.to(), 1), 1));
  }

  /** The loop's results after one more part. */
  public List<Expr> merge(List<Expr> before, List<Expr> partial) {
    List<Expr> after = new ArrayList<>();
    for (int i = 0; i < merges.size(); i++) {
      after.add(merges.get(i).apply(before.get(i), partial.get(i)));
    }
    return after;
  }

  /** The source would never make the stores that follow an inner loop that does not end. */
  private static boolean mayOvertakeEndlessLoop(Loop loop) {
    return Walk.writes(loop) && !Walk.all(loop, Loop.class).stream().allMatch(Loop::isCounted);
  }
}
