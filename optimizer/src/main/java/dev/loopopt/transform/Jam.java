package dev.loopopt.transform;

import dev.loopopt.analysis.Dependences;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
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
import java.util.function.UnaryOperator;

/**
 * Unroll-and-jam: a few iterations of an outer loop share their inner loops.
 *
 * <pre>
 * for (i) for (j) y[i] += a[i][j] * x[j];
 * for (i += 2) for (j) { y[i] += a[i][j] * x[j]; y[i + 1] += a[i + 1][j] * x[j]; }
 * </pre>
 *
 * Where an inner range depends on the outer index, the common part is shared and each iteration
 * runs its own ends. No dependence within a group may go back in a shared loop.
 */
public final class Jam {
  private final Loop group;
  private final int factor;

  /** How many more inner iterations than the ranges demand each copy runs on its own first. */
  private final int lead;

  private final Set<Var> computed;

  private Jam(Loop group, int factor, int lead) {
    this.lead = lead;
    this.group = group;
    this.factor = factor;
    this.computed = Walk.defined(group);
    for (Loop each : Walk.all(group, Loop.class)) {
      if (each.isCounted()) {
        computed.remove(each.index());
      }
    }
  }

  /** Jams groups of {@code factor} iterations, each after {@code prepare} has rewritten it. */
  public static Body run(Loop loop, int factor, Scope scope, UnaryOperator<Loop> prepare) {
    if (!Loops.isFull(loop)) {
      throw new Declined(Cause.NOT_COUNTED, "the loop may end early", loop.line());
    }
    Loop.Range range = loop.counted();
    Body jammed =
        Ranges.groups(
            loop,
            factor,
            group -> {
              Var start = (Var) group.counted().from();
              Expr lastStart = Exprs.add(range.to(), 1L - factor);
              Scope at = scope.inside(new Loop.Range(start, range.from(), lastStart, factor));
              return Unanimous.run(
                  group, factor, at, straight -> jam(prepare.apply(straight), factor, at));
            },
            Body::of);
    return Simplify.run(Tighten.run(jammed, scope), Aliasing.DISTINCT);
  }

  private static Body jam(Loop group, int factor, Scope scope) {
    try {
      return new Jam(group, factor, 0).jam(scope);
    } catch (Declined refusal) {
      if (Walk.all(group.body(), Loop.class).stream().noneMatch(inner -> startsAt(inner, group))) {
        throw refusal;
      }
      // The last copy may read its own first column before the shared loop, as a pivot.
      return new Jam(group, factor, 1).jam(scope);
    }
  }

  private static boolean startsAt(Loop inner, Loop outer) {
    return inner.isCounted() && inner.counted().from().equals(outer.index());
  }

  private Body jam(Scope scope) {
    Loop split = group.with(splitRanges(group.body()));
    Jam shared = new Jam(split, factor, lead);
    List<Stmt> statements = split.body().statements();
    int last = -1;
    for (int position = 0; position < statements.size(); position++) {
      last = shared.isShared(statements.get(position)) ? position : last;
    }
    if (last < 0) {
      throw new Declined(Cause.NOT_COUNTED, "no inner loop can be shared", group.line());
    }
    // The outer loop's own carried values pass from copy to copy after the last shared loop.
    Body early = new Body(statements.subList(0, last + 1), List.of());
    for (Var carried : group.carried()) {
      if (Walk.used(early).contains(carried)) {
        throw new Declined(Cause.DEPENDENCE, carried + " passes between iterations", group.line());
      }
    }
    new Dependences(split, scope).require(Dependences.sharing(shared::isShared), factor);

    List<Cloner> copies = new ArrayList<>();
    for (int copy = 0; copy < factor; copy++) {
      copies.add(new Cloner().bind(group.index(), Exprs.add(group.counted().from(), copy)));
    }
    Builder out = new Builder();
    shared.replicate(early, copies, out);
    Body late = new Body(statements.subList(last + 1, statements.size()), split.body().yields());
    List<Expr> values = group.inits();
    for (Cloner copy : copies) {
      values = copy.bind(group.carried(), values).inline(late, out);
    }
    return out.build(values);
  }

  /** Splits each inner range that depends on the outer index around its common part. */
  private Body splitRanges(Body body) {
    Builder out = new Builder();
    Cloner renamed = new Cloner();
    for (Stmt source : body.statements()) {
      if (source instanceof Loop inner && isShareable(inner)) {
        Loop split = renamed.copy(inner.with(splitRanges(inner.body())));
        renamed.bind(source.results(), out.addAll(Ranges.sequence(split, pieces(split.counted()))));
      } else {
        renamed.statement(source, out);
      }
    }
    return out.build(renamed.exprs(body.yields()));
  }

  private List<Ranges.Piece> pieces(Loop.Range range) {
    Expr from = range.from();
    Expr to = range.to();
    Expr latestStart = atCopy(from, 0);
    Expr earliestEnd = atCopy(to, 0);
    for (int copy = 1; copy < factor; copy++) {
      latestStart = Ranges.max(latestStart, atCopy(from, copy));
      earliestEnd = Ranges.min(earliestEnd, atCopy(to, copy));
    }
    if (from.equals(group.index())) {
      latestStart = Exprs.add(latestStart, lead);
    }
    List<Ranges.Piece> pieces = new ArrayList<>();
    if (from.uses(group.index())) {
      pieces.add(new Ranges.Piece(from, Ranges.min(to, latestStart)));
    }
    pieces.add(new Ranges.Piece(latestStart, earliestEnd));
    if (to.uses(group.index())) {
      pieces.add(new Ranges.Piece(Ranges.max(latestStart, earliestEnd), to));
    }
    return pieces;
  }

  private Expr atCopy(Expr bound, int copy) {
    return Cloner.substitute(bound, group.index(), Exprs.add(group.counted().from(), copy));
  }

  private boolean isShareable(Loop inner) {
    return Loops.isFull(inner)
        && !inner.counted().from().usesAny(computed)
        && !inner.counted().to().usesAny(computed);
  }

  private boolean isShared(Stmt statement) {
    return statement instanceof Loop inner
        && isShareable(inner)
        && !inner.counted().from().uses(group.index())
        && !inner.counted().to().uses(group.index());
  }

  /** Appends the copies of a body, and returns their yields one after another. */
  private List<Expr> replicate(Body body, List<Cloner> copies, Builder out) {
    List<Stmt> pending = new ArrayList<>();
    for (Stmt statement : body.statements()) {
      if (isShared(statement)) {
        inlineEach(new Body(pending, List.of()), copies, out);
        pending.clear();
        share((Loop) statement, copies, out);
      } else {
        pending.add(statement);
      }
    }
    return inlineEach(new Body(pending, body.yields()), copies, out);
  }

  private static List<Expr> inlineEach(Body body, List<Cloner> copies, Builder out) {
    List<Expr> yields = new ArrayList<>();
    for (Cloner copy : copies) {
      yields.addAll(copy.inline(body, out));
    }
    return yields;
  }

  private void share(Loop inner, List<Cloner> copies, Builder out) {
    Loop.Range range = inner.counted();
    Var index = range.index().fresh();
    List<Expr> inits = new ArrayList<>();
    List<Var> carried = new ArrayList<>();
    for (Cloner copy : copies) {
      inits.addAll(copy.exprs(inner.inits()));
      carried.addAll(copy.bind(range.index(), index).define(inner.carried()));
    }
    Builder body = new Builder();
    List<Expr> next = replicate(inner.body(), copies, body);
    List<Var> results = new ArrayList<>();
    for (Cloner copy : copies) {
      results.addAll(copy.define(inner.results()));
    }
    Cloner any = copies.get(0);
    Loop.Range shared = new Loop.Range(index, any.expr(range.from()), any.expr(range.to()), 1);
    out.add(new Loop(results, shared, carried, inits, body.build(next), inner.line()));
  }
}
