package dev.loopopt.vector;

import dev.loopopt.analysis.Reductions;
import dev.loopopt.analysis.Reductions.Reduction;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A running sum that only feeds a second sum, as in Fletcher's checksum. Each lane keeps both sums
 * of its own terms, and the weight that a term lacks or has too much of follows from its lane.
 *
 * @param lags whether the second sum takes the first before its update
 */
record SumOfSums(Reduction first, Var second, boolean lags) implements Recurrence {
  /** The pair whose second sum is {@code carried}, if there is one. */
  static @Nullable SumOfSums endingIn(Loop loop, Var carried) {
    Reduction outer = plainSum(loop, carried);
    for (Var other : loop.carried()) {
      Reduction inner = outer == null || other.equals(carried) ? null : plainSum(loop, other);
      if (outer != null
          && inner != null
          && !inner.term().uses(carried)
          && (outer.term().equals(other) || outer.term().equals(Reductions.next(loop, other)))
          && !Reductions.isObserved(loop, List.of(other, carried))) {
        return new SumOfSums(inner, carried, outer.term().equals(other));
      }
    }
    return null;
  }

  private static @Nullable Reduction plainSum(Loop loop, Var carried) {
    return Reductions.of(loop, carried, false)
        .filter(
            sum ->
                sum.op() == Op.ADD
                    && !sum.isScaled()
                    && !sum.isWrapped()
                    && carried.type().lane().bits() >= Integer.SIZE)
        .orElse(null);
  }

  List<Var> members() {
    return List.of(first.carried(), second);
  }

  @Override
  public void leave(Stage stage) {
    if (stage.isMasked()) {
      throw stage.declined("a sum of sums of a partial vector");
    }
    Prim type = second.type().lane();
    List<Expr> sums = new ArrayList<>();
    List<Expr> weighted = new ArrayList<>();
    for (Expr term : stage.values().of(first.term())) {
      Var sum = stage.carry(Const.zero(term.type()));
      Var sumOfSums = stage.carry(Const.zero(term.type()));
      stage.next(sum, Exprs.add(sum, term));
      stage.next(sumOfSums, Exprs.add(sumOfSums, Exprs.add(sum, term)));
      int offset = sums.size() * stage.lanes() + (lags ? 1 : 0);
      Expr excess = Exprs.mul(sum, Vectors.constant(type, stage.lanes(), lane -> offset + lane));
      weighted.add(Exprs.sub(Exprs.mul(sumOfSums, stage.step()), excess));
      sums.add(sum);
    }
    Expr start = stage.initial(first.carried());
    Expr done = Exprs.convert(Exprs.sub(stage.position(), stage.from()), type);
    stage.result(first.carried(), Exprs.add(start, Vectors.fold(Op.ADD, sums)));
    stage.result(
        second,
        Exprs.add(
            Exprs.add(stage.initial(second), Exprs.mul(start, done)),
            Vectors.fold(Op.ADD, weighted)));
  }
}
