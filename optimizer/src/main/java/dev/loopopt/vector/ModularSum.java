package dev.loopopt.vector;

import dev.loopopt.analysis.Intervals;
import dev.loopopt.analysis.Intervals.Interval;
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
 * A sum of non-negative terms that is reduced modulo a constant at each step, as in Adler's and
 * Fletcher's checksums. It is exact if the sum starts below the modulus too.
 */
record ModularSum(Var carried, Expr term, long modulus) implements Recurrence {
  /** With terms and moduli below this, no sum of a vector's lanes overflows. */
  private static final long LIMIT = 1 << 24;

  /** The loop's sums of this kind, in order. {@code intervals} learns their bounds. */
  static List<ModularSum> find(Loop loop, Intervals intervals) {
    List<ModularSum> found = new ArrayList<>();
    // A sum's term may be another sum, which must be bounded first.
    for (int round = 0; round < 2; round++) {
      for (Var carried : loop.carried()) {
        ModularSum sum = of(loop, carried, found);
        if (sum != null) {
          found.add(sum);
          sum.teach(intervals, loop);
        }
      }
    }
    return found;
  }

  private static @Nullable ModularSum of(Loop loop, Var carried, List<ModularSum> known) {
    Expr next = Reductions.next(loop, carried);
    boolean subtracts = next.is(Op.SELECT);
    Expr modulus = next.is(Op.REM) ? next.arg(1) : subtracts ? subtracted(next) : null;
    if (!(modulus instanceof Const constant)
        || !constant.type().lane().isInteger()
        || constant.bits() <= 0
        || constant.bits() > LIMIT) {
      return null;
    }
    Expr sum = subtracts ? next.arg(next.arg(0).is(Op.LT) ? 1 : 2) : next.arg(0);
    if (!sum.is(Op.ADD) || !sum.args().contains(carried)) {
      return null;
    }
    Intervals intervals = new Intervals();
    for (ModularSum other : known) {
      if (other.carried.equals(carried)) {
        return null;
      }
      other.teach(intervals, loop);
    }
    Expr term = sum.arg(sum.arg(0).equals(carried) ? 1 : 0);
    Interval range = intervals.of(term);
    boolean small = range.isNonNegative() && range.max() <= (subtracts ? constant.bits() : LIMIT);
    return small && !term.uses(carried) ? new ModularSum(carried, term, constant.bits()) : null;
  }

  /** The {@code m} of {@code s < m ? s : s - m} or {@code m <= s ? s - m : s}. */
  private static @Nullable Expr subtracted(Expr choice) {
    Expr test = choice.arg(0);
    if (!test.is(Op.LT) && !test.is(Op.LE)) {
      return null;
    }
    int kept = test.is(Op.LT) ? 1 : 2;
    Expr sum = test.arg(kept - 1);
    Expr modulus = test.arg(2 - kept);
    return choice.arg(kept).equals(sum) && choice.arg(3 - kept).equals(Exprs.sub(sum, modulus))
        ? modulus
        : null;
  }

  private void teach(Intervals intervals, Loop loop) {
    intervals.assume(carried, new Interval(0, modulus - 1));
    intervals.assume(Reductions.next(loop, carried), new Interval(0, modulus - 1));
  }

  @Override
  public void enter(Stage stage) {
    Expr initial = stage.initial(carried);
    stage.require(Exprs.le(Const.zero(carried.type()), initial));
    stage.require(Vectors.with(Op.LT, initial, modulus));
    if (isObserved(stage)) {
      scan(stage).enter(stage);
    }
  }

  @Override
  public void leave(Stage stage) {
    if (isObserved(stage)) {
      scan(stage).leave(stage);
      return;
    }
    Expr total = new Sum(stage, Prim.LONG).of(Exprs.convert(term, Prim.LONG));
    Expr all = Exprs.add(Exprs.convert(stage.initial(carried), Prim.LONG), total);
    stage.result(carried, Exprs.convert(Vectors.with(Op.REM, all, modulus), carried.type().lane()));
  }

  private boolean isObserved(Stage stage) {
    return Reductions.isObserved(stage.loop(), List.of(carried));
  }

  private Scan scan(Stage stage) {
    Const one = new Const(carried.type(), 1);
    long most = stage.intervals().of(term).max() * stage.lanes();
    return new Scan(
        new Reduction(carried, Op.ADD, one, term, Vectors.with(Op.REM, carried, modulus)),
        prefixes -> reduced(prefixes, most),
        sums -> reduced(sums, 2 * modulus - 1));
  }

  /** The remainders of lanes up to {@code most}, by long division. */
  private Expr reduced(Expr vector, long most) {
    Expr rest = vector;
    for (long multiple = Long.highestOneBit(most / modulus); multiple > 0; multiple /= 2) {
      long step = multiple * modulus;
      rest = Exprs.select(Vectors.with(Op.LT, rest, step), rest, Exprs.add(rest, -step));
    }
    return rest;
  }
}
