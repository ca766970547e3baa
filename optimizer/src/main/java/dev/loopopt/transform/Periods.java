package dev.loopopt.transform;

import dev.loopopt.analysis.Facts;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes counters that go round functions of the index, so that iterations no longer wait for each
 * other. A guard tests that each starts within its period.
 *
 * <pre>
 * use(j); if (++j == n) j = 0;      use((j0 + i - from) % n);
 * use(odd); odd = !odd;             use((odd0 + i - from) &amp; 1);
 * </pre>
 */
public final class Periods {
  private static final int MAX_PERIOD = 1 << 20;

  private Periods() {}

  public static Loop run(Loop loop, Facts facts) {
    Loop.Range range = loop.counted();
    Cloner closed = new Cloner();
    boolean changed = false;
    for (int k = 0; k < loop.carried().size(); k++) {
      Var counter = loop.carried().get(k);
      Expr start = loop.inits().get(k);
      Expr period =
          counter.type() == Prim.INT ? period(counter, loop.body().yields().get(k)) : null;
      if (period == null || !facts.isInvariant(period) || !facts.isInvariant(start)) {
        continue;
      }
      Expr within = Exprs.and(Exprs.le(Const.of(0), start), Exprs.lt(start, period));
      Expr small =
          Exprs.and(Exprs.le(period, Const.of(MAX_PERIOD)), Exprs.le(Const.of(0), range.from()));
      if (facts.assume(Exprs.and(within, small), "a counter starts within its period")) {
        Expr steps = Exprs.add(start, Exprs.sub(range.index(), range.from()));
        Expr fixed = fixed(period, facts);
        closed.bind(counter, remainder(steps, fixed));
        changed = true;
        closed.bind(loop.body().yields().get(k), remainder(Exprs.add(steps, 1), fixed));
      }
    }
    return changed ? loop.with(closed.body(loop.body())) : loop;
  }

  private static Expr fixed(Expr period, Facts facts) {
    Const seen = new Const(Prim.INT, facts.observed(period).orElse(0));
    boolean masks = Long.bitCount(seen.bits()) == 1;
    return masks && facts.assume(Exprs.eq(period, seen), "a period is " + seen) ? seen : period;
  }

  private static Expr remainder(Expr steps, Expr period) {
    if (period instanceof Const constant && Long.bitCount(constant.bits()) == 1) {
      return Exprs.and(steps, Exprs.add(period, -1));
    }
    // The mask changes nothing, but shows later passes that there is no sign.
    return Exprs.of(Op.REM, Exprs.and(steps, Const.of(Integer.MAX_VALUE)), period);
  }

  /** The n for which {@code next} is {@code (counter + 1) % n} if the counter is below n. */
  private static @Nullable Expr period(Var counter, Expr next) {
    Expr stepped = Exprs.add(counter, 1);
    if (next.vars().equals(Set.of(counter))
        && Const.is(Cloner.substitute(next, counter, Const.of(0)), 1)
        && Const.is(Cloner.substitute(next, counter, Const.of(1)), 0)) {
      return Const.of(2);
    }
    if (next.is(Op.REM) && next.arg(0).equals(stepped)) {
      return next.arg(1);
    }
    if (next.is(Op.AND) && next.arg(0).equals(stepped) && next.arg(1) instanceof Const mask) {
      return Long.bitCount(mask.bits() + 1) == 1 ? Exprs.add(mask, 1) : null;
    }
    if (!next.is(Op.SELECT)
        || next.arg(0).args().size() != 2
        || next.arg(0).arg(0).type() != Prim.INT) {
      return null;
    }
    Expr test = next.arg(0);
    Expr period = test.arg(test.arg(0).equals(stepped) ? 1 : 0);
    Const zero = Const.of(0);
    List<Expr> forms =
        List.of(
            Exprs.select(Exprs.eq(stepped, period), zero, stepped),
            Exprs.select(Exprs.le(period, stepped), zero, stepped),
            Exprs.select(Exprs.lt(stepped, period), stepped, zero));
    return forms.contains(next) ? period : null;
  }
}
