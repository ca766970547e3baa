package dev.loopopt.transform;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Dependences;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Scope;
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
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves a loop inside all the loops that it holds, distributing it over the statements between
 * them.
 *
 * <pre>
 * for (j) { s = 0; for (k) s += a[k] * b[k][j]; c[j] = s; }
 * for (j) t[j] = 0; for (k) for (j) t[j] += a[k] * b[k][j]; for (j) c[j] = t[j];
 * </pre>
 *
 * Inner bounds may rise or fall by one with the index. When the last inner loop ends at the index,
 * as in a triangular solve, what follows it may instead run inside it, as soon as its turn comes.
 */
public final class Interchange {
  private final Loop loop;
  private final Scope scope;
  private final Dependences dependences;
  private final Expansion expansion;
  private final Set<Var> computed;

  /** The inner loop that takes in the statements after it, if one must. */
  private @Nullable Loop absorbing;

  private Interchange(Loop loop, Scope scope, Entry entry) {
    this.loop = loop;
    this.scope = scope;
    this.dependences = new Dependences(loop, scope);
    this.expansion = new Expansion(loop, scope, entry, dependences);
    this.computed = Walk.defined(loop);
    for (Loop each : Walk.all(loop, Loop.class)) {
      if (!Loops.isFull(each)) {
        throw new Declined(Cause.NOT_COUNTED, "an inner loop may end early", each.line());
      }
      computed.remove(each.index());
    }
  }

  public static Body sink(Loop loop, Scope scope, Entry entry) {
    Interchange pass = new Interchange(loop, scope, entry);
    pass.chooseOrder();
    Builder out = new Builder();
    pass.sink(loop.body(), null, loop.counted(), out);
    return Simplify.run(out.build(pass.expansion.results()), Aliasing.DISTINCT);
  }

  private void chooseOrder() {
    Dependences.Order plain = Dependences.sharing(inner -> true);
    Dependences.Dependence broken =
        dependences.reversedBy(plain, Dependences.ANY_DISTANCE).orElse(null);
    if (broken == null) {
      return;
    }
    List<Loop> inner = new ArrayList<>();
    for (Stmt statement : loop.body().statements()) {
      if (statement instanceof Loop each) {
        inner.add(each);
      }
    }
    Loop last = inner.isEmpty() ? null : inner.get(inner.size() - 1);
    if (last == null || !loop.carried().isEmpty() || !endsAtIndex(last)) {
      throw broken.asRefusal();
    }
    long after = 2L * inner.size();
    Polynomial turn = Polynomial.of(last.counted().to());
    dependences.require(
        reference -> {
          List<Polynomial> time = plain.time(reference);
          return time.get(0).is(after)
              ? List.of(Polynomial.of(after - 1), turn, Polynomial.of(-1))
              : time;
        },
        Dependences.ANY_DISTANCE);
    absorbing = last;
  }

  private boolean endsAtIndex(Loop inner) {
    Loop.Range range = inner.counted();
    return slope(range.to(), inner) == 1
        && slope(range.from(), inner) == 0
        && Bounds.ensure(
            Exprs.le(range.from(), at(range.to(), loop.counted().from())),
            scope,
            "inner loops run");
  }

  /**
   * {@code owner} is the inner loop whose body this is, and {@code range} the indices that run it.
   */
  private void sink(Body body, @Nullable Loop owner, Loop.Range range, Builder out) {
    Expansion.Place early = owner == null ? Expansion.Place.EARLY : Expansion.Place.NESTED;
    List<Stmt> part = new ArrayList<>();
    for (int position = 0; position < body.statements().size(); position++) {
      Stmt statement = body.statements().get(position);
      if (!(statement instanceof Loop inner)) {
        if (!Walk.all(statement, Loop.class).isEmpty()) {
          throw new Declined(Cause.CONTROL_FLOW, "a loop inside a branch", statement.line());
        }
        part.add(statement);
        continue;
      }
      for (int i = 0; i < inner.carried().size(); i++) {
        expansion.carry(inner.carried().get(i), inner.inits().get(i), inner.results().get(i));
      }
      expansion.emit(part, inner.carried(), inner.inits(), range, early, out);
      part = new ArrayList<>();
      if (inner.equals(absorbing)) {
        out.add(
            swap(inner, range, body.statements().subList(position + 1, body.statements().size())));
        return;
      }
      out.add(swap(inner, range, List.of()));
    }
    if (owner == null) {
      expansion.emit(part, List.of(), List.of(), range, Expansion.Place.LAST, out);
    } else {
      expansion.emit(part, owner.carried(), body.yields(), range, early, out);
    }
  }

  /** The inner loop over all the indices that it ever takes, with the outer loop inside it. */
  private Loop swap(Loop inner, Loop.Range range, List<Stmt> absorbed) {
    Loop.Range own = inner.counted();
    Expr k = own.index();
    int startSlope = slope(own.from(), inner);
    int endSlope = slope(own.to(), inner);
    Expr start = at(own.from(), Const.of(0));
    Expr end = at(own.to(), Const.of(0));
    Expr last = Exprs.add(range.to(), -1);
    Expr from = range.from();
    Expr to = range.to();
    if (startSlope > 0) {
      to = Ranges.min(to, Ranges.tidy(Exprs.add(Exprs.sub(k, start), 1)));
    } else if (startSlope < 0) {
      from = Ranges.max(from, Ranges.tidy(Exprs.sub(start, k)));
    }
    if (endSlope > 0) {
      from = Ranges.max(from, Ranges.tidy(Exprs.add(Exprs.sub(k, end), 1)));
    } else if (endSlope < 0) {
      to = Ranges.min(to, Ranges.tidy(Exprs.sub(end, k)));
    }
    Expr lowest = at(own.from(), startSlope > 0 ? range.from() : last);
    Expr highest = at(own.to(), endSlope > 0 ? last : range.from());
    Builder body = new Builder();
    if (!absorbed.isEmpty()) {
      highest = Exprs.add(highest, 1);
      Expr due = Ranges.tidy(Exprs.sub(k, end));
      Builder turn = new Builder();
      expansion.emit(
          absorbed,
          List.of(),
          List.of(),
          range.between(due, Exprs.add(due, 1)),
          Expansion.Place.LAST,
          turn);
      body.branch(Exprs.le(range.from(), due), turn.build(), Body.yielding(List.of()));
    }
    Loop.Range all = own.between(lowest, highest);
    if (startSlope != 0 || endSlope != 0) {
      requireSmall(List.of(lowest, highest, start, end));
    }
    sink(inner.body(), inner, range.between(from, to), body);
    return new Loop(List.of(), all, List.of(), List.of(), body.build(), inner.line());
  }

  /** New bounds are sums of these, which must not wrap even where the old loops were empty. */
  private void requireSmall(List<Expr> bounds) {
    for (Expr bound : bounds) {
      if (!Bounds.ensureWithin(bound, Loop.LIMIT / 4, scope)) {
        throw new Declined(Cause.NOT_COUNTED, "an inner bound cannot be inverted", loop.line());
      }
    }
  }

  private int slope(Expr bound, Loop inner) {
    Polynomial slope = Polynomial.of(bound).stride(loop.index()).orElse(Polynomial.of(2));
    if (bound.usesAny(computed) || !slope.isConstant() || Math.abs(slope.constant()) > 1) {
      throw new Declined(Cause.NOT_COUNTED, "an inner bound cannot be inverted", inner.line());
    }
    return (int) slope.constant();
  }

  private Expr at(Expr bound, Expr index) {
    return bound.uses(loop.index())
        ? Ranges.tidy(Cloner.substitute(bound, loop.index(), index))
        : bound;
  }
}
