package dev.loopopt.analysis;

import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Counts the iterations for which comparisons of a loop's induction variables hold. Both sides of
 * each must start within {@link #LIMIT} of zero and move towards each other, so neither wraps
 * before they meet.
 */
public final class TripCount {
  /** Half of {@link Loop#LIMIT}, which leaves room for differences, steps and tiles. */
  public static final int LIMIT = Loop.LIMIT / 2 - 1;

  private final Set<Var> variant;
  private final List<Induction> inductions = new ArrayList<>();
  private final Cloner atStart = new Cloner();
  private final List<Expr> counts = new ArrayList<>();
  private Expr premise = Const.TRUE;
  private @Nullable Induction counter;

  public TripCount(Loop loop) {
    variant = Walk.defined(loop);
    for (Induction induction : Induction.of(loop)) {
      if (induction.variable().type() == Prim.INT) {
        inductions.add(induction);
        atStart.bind(induction.variable(), induction.init());
      }
    }
  }

  /** Limits the count by a condition for staying in the loop; returns the part that is left. */
  public Expr absorb(Expr stays) {
    List<Expr> left = new ArrayList<>();
    for (Expr condition : Exprs.conjuncts(stays)) {
      if (!absorbComparison(condition)) {
        left.add(condition);
      }
    }
    return Exprs.all(left);
  }

  public boolean isKnown() {
    return !counts.isEmpty();
  }

  /** What must hold before the loop for the range to be right. */
  public Expr premise() {
    return counter == null ? premise : Exprs.and(premise, isSmall(counter.init()));
  }

  /** The counter's own values where it rises by one, else the numbers from zero. */
  public Loop.Range range() {
    Expr from = counter == null ? Const.of(0) : counter.init();
    Expr to = null;
    for (Expr count : counts) {
      Expr end = Polynomial.of(Exprs.add(from, count)).toExpr(Prim.INT);
      to = to == null ? end : Exprs.min(to, end);
    }
    Var index = new Var(Prim.INT, counter == null ? "t" : counter.variable().name());
    return new Loop.Range(index, from, to == null ? from : to, 1);
  }

  /** Whether an {@code int} lies within {@link #LIMIT} of zero. */
  public static Expr isSmall(Expr value) {
    return Exprs.between(value, -LIMIT, LIMIT);
  }

  private boolean absorbComparison(Expr condition) {
    boolean differs = condition.is(Op.NOT) && condition.arg(0).is(Op.EQ);
    Expr comparison = differs ? condition.arg(0) : condition;
    if (!(differs || comparison.is(Op.LT) || comparison.is(Op.LE))
        || comparison.arg(0).type() != Prim.INT) {
      return false;
    }
    Expr a = comparison.arg(0);
    Expr b = comparison.arg(1);
    return differs
        ? absorbOrder(a, b, 0, true) || absorbOrder(b, a, 0, true)
        : absorbOrder(a, b, comparison.is(Op.LE) ? 1 : 0, false);
  }

  /** Counts while {@code low < high + slack}, or, if they {@code meet}, until the two are equal. */
  private boolean absorbOrder(Expr low, Expr high, int slack, boolean meet) {
    Polynomial rise = slope(low);
    Polynomial fall = slope(Exprs.of(Op.NEG, high));
    if (rise == null || fall == null || isNegative(rise) || isNegative(fall)) {
      return false;
    }
    Polynomial speed = rise.plus(fall);
    if (speed.is(0)) {
      return false;
    }
    Expr first = atStart.expr(low);
    Expr limit = atStart.expr(high);
    Expr pace = speed.toExpr(Prim.INT);
    Expr safe =
        Exprs.all(
            List.of(
                isSmall(first),
                isSmall(limit),
                isPace(rise.toExpr(Prim.INT), 0),
                isPace(fall.toExpr(Prim.INT), 0),
                isPace(pace, 1),
                meet ? reaches(first, limit, pace) : Const.TRUE));
    if (safe.equals(Const.FALSE)) {
      return false;
    }
    premise = Exprs.and(premise, safe);
    Expr distance = Exprs.add(Exprs.sub(limit, first), slack);
    Expr roundedUp = Polynomial.of(Exprs.add(Exprs.add(distance, pace), -1)).toExpr(Prim.INT);
    counts.add(Exprs.of(Op.DIV, roundedUp, pace));
    for (Induction induction : inductions) {
      if (counter == null && Const.is(induction.step(), 1) && low.uses(induction.variable())) {
        counter = induction;
      }
    }
    return true;
  }

  private static Expr reaches(Expr first, Expr limit, Expr pace) {
    Expr gap = Polynomial.of(Exprs.sub(limit, first)).toExpr(Prim.INT);
    Expr lands =
        Const.is(pace, 1) ? Const.TRUE : Exprs.eq(Exprs.of(Op.REM, gap, pace), Const.of(0));
    return Exprs.and(Exprs.le(first, limit), lands);
  }

  private static Expr isPace(Expr pace, int least) {
    return Exprs.between(pace, least, LIMIT);
  }

  private static boolean isNegative(Polynomial slope) {
    return slope.isConstant() && slope.constant() < 0;
  }

  /** The change of {@code value} per iteration, or null if that varies. */
  private @Nullable Polynomial slope(Expr value) {
    Polynomial rest = Polynomial.of(value);
    Polynomial slope = Polynomial.ZERO;
    for (Induction induction : inductions) {
      Polynomial factor = rest.coefficient(induction.variable());
      slope = slope.plus(factor.times(Polynomial.of(induction.step())));
      rest = rest.without(induction.variable());
      if (factor.usesAny(variant)) {
        return null;
      }
    }
    return rest.usesAny(variant) ? null : slope;
  }
}
