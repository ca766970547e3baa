package dev.loopopt.transform;

import dev.loopopt.analysis.Induction;
import dev.loopopt.analysis.TripCount;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Gives loops ranges of step one, and makes their induction variables functions of the index.
 *
 * <pre>
 * for (i = n - 1; i >= 0; i--) a[i] = b[p++];
 * check(n does not wrap); for (t = 0; t < n; t++) a[n - 1 - t] = b[p + t];
 * </pre>
 *
 * The exit test must come before the iteration's effects, or last. A check in front of the loop
 * rules out wrap-around.
 */
public final class Count extends Cloner {
  private Count() {}

  /** Counts every loop of the body that ends by a {@link Stmt.Break} on induction variables. */
  public static Body run(Body body) {
    return new Count().body(body);
  }

  /**
   * Counts a lifted loop, whose exits are checks. The range stops short of the first iteration that
   * fails one of those that it is made from; the original code runs that one.
   */
  public static Body outermost(Loop loop) {
    TripCount count = new TripCount(loop);
    List<Stmt> statements = withoutBounds(loop.body().statements(), count, Stmt.Check.Reason.EXIT);
    boolean searches = !count.isKnown();
    for (Stmt statement : statements) {
      searches |= statement instanceof Stmt.Check check && check.reason() == Stmt.Check.Reason.EXIT;
    }
    if (searches) {
      // A search may end long before its own bound, which then need not lie within the arrays.
      statements = withoutBounds(statements, count, Stmt.Check.Reason.THROW);
    }
    if (!count.isKnown()) {
      return Body.of(loop);
    }
    Builder out = new Builder();
    out.add(noWrap(count, loop));
    Loop counted = loop.with(count.range()).with(new Body(statements, loop.body().yields()));
    return out.build(out.addAll(closeInductions(counted, true)));
  }

  /**
   * Replaces induction variables by their closed forms.
   *
   * @param exitsEarly whether the loop may end before its range does, so that it must still report
   *     how far each variable came
   */
  public static Body closeInductions(Loop loop, boolean exitsEarly) {
    Loop.Range range = loop.counted();
    List<Expr> results = new ArrayList<>(loop.results());
    List<Expr> next = new ArrayList<>();
    Cloner closed = new Cloner();
    List<Induction> inductions = Induction.of(loop);
    Expr done = Exprs.sub(range.index(), range.from());
    for (Induction induction : inductions) {
      closed.bind(induction.variable(), induction.after(done));
      if (!exitsEarly) {
        results.set(induction.position(), induction.after(Ranges.trips(range)));
      }
    }
    Builder body = new Builder();
    next.addAll(closed.inline(loop.body(), body));
    for (Induction induction : inductions) {
      next.set(induction.position(), induction.after(Exprs.add(done, 1)));
    }
    return new Body(List.of(loop.with(body.build(next))), results);
  }

  @Override
  public void statement(Stmt source, Builder out) {
    if (source instanceof Loop loop && !loop.isCounted()) {
      bind(loop.results(), count(hoistLeadingChecks(copy(loop), out), out));
    } else {
      super.statement(source, out);
    }
  }

  /** What precedes the first exit runs at least once, as does {@code a[i].length} in a bound. */
  private static Loop hoistLeadingChecks(Loop loop, Builder out) {
    Set<Var> variant = Walk.defined(loop);
    List<Stmt> rest = new ArrayList<>(loop.body().statements());
    while (!rest.isEmpty()
        && rest.get(0) instanceof Stmt.Check check
        && !check.condition().usesAny(variant)) {
      out.add(rest.remove(0));
    }
    return loop.with(new Body(rest, loop.body().yields()));
  }

  private static List<Expr> count(Loop loop, Builder out) {
    List<Stmt> statements = new ArrayList<>(loop.body().statements());
    TripCount count = new TripCount(loop);
    Set<Var> computed = new HashSet<>(Walk.defined(loop));
    computed.removeAll(loop.carried());
    List<Expr> finals = null;
    for (int i = 0; i < statements.size() && isHarmless(statements.get(i)); i++) {
      if (statements.get(i) instanceof Stmt.Break exit) {
        if (finals == null ? usesAny(exit.values(), computed) : !finals.equals(exit.values())) {
          break;
        }
        finals = exit.values();
        Expr stays = count.absorb(Exprs.not(exit.condition()));
        statements.set(i, new Stmt.Break(Exprs.not(stays), finals, exit.line()));
      }
    }
    Loop.Range range;
    if (finals != null && count.isKnown()) {
      range = count.range();
    } else if (!statements.isEmpty()
        && statements.get(statements.size() - 1) instanceof Stmt.Break exit
        && exit.values().equals(loop.body().yields())
        && count.absorb(Exprs.not(exit.condition())).equals(Const.TRUE)
        && count.isKnown()) {
      // Tested at the bottom: the iteration that fails the test runs too.
      statements.remove(statements.size() - 1);
      finals = List.copyOf(loop.carried());
      Loop.Range passing = count.range();
      range =
          passing.between(passing.from(), Exprs.add(Exprs.max(passing.from(), passing.to()), 1));
    } else {
      return out.add(loop);
    }
    statements.removeIf(s -> s instanceof Stmt.Break exit && exit.condition().equals(Const.FALSE));
    out.add(noWrap(count, loop));
    return finish(loop.with(range).with(new Body(statements, loop.body().yields())), finals, out);
  }

  /** {@code finals} are the results, in terms of the carried values, once the range is used up. */
  private static List<Expr> finish(Loop loop, List<Expr> finals, Builder out) {
    boolean mixed = loop.hasBreak() && !finals.equals(loop.carried());
    Loop reporting = mixed ? Ranges.reportingExit(loop) : loop;
    List<Expr> values = out.addAll(closeInductions(reporting, loop.hasBreak()));
    List<Expr> results = new Cloner().bind(loop.carried(), values).exprs(finals);
    for (int i = 0; mixed && i < results.size(); i++) {
      results.set(i, Exprs.select(values.get(results.size()), values.get(i), results.get(i)));
    }
    return results;
  }

  private static List<Stmt> withoutBounds(
      List<Stmt> statements, TripCount count, Stmt.Check.Reason reason) {
    List<Stmt> rest = new ArrayList<>();
    for (Stmt statement : statements) {
      if (statement instanceof Stmt.Check check && check.reason() == reason) {
        Expr left = count.absorb(check.condition());
        if (!left.equals(Const.TRUE)) {
          rest.add(check.with(left));
        }
      } else {
        rest.add(statement);
      }
    }
    return rest;
  }

  private static Stmt noWrap(TripCount count, Loop loop) {
    return new Stmt.Check(
        count.premise(), Stmt.Check.Reason.ASSUMPTION, "the counter does not wrap", loop.line());
  }

  private static boolean isHarmless(Stmt statement) {
    return statement instanceof Stmt.Break || statement instanceof Stmt.Load;
  }

  private static boolean usesAny(List<Expr> values, Set<Var> variables) {
    for (Expr value : values) {
      if (value.usesAny(variables)) {
        return true;
      }
    }
    return false;
  }
}
