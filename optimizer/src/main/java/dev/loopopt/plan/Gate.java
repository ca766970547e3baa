package dev.loopopt.plan;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.JdkCalls;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.transform.Hoist;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The test of whether a nest is large enough for its kernel: the product of the trip counts on its
 * busiest path against a threshold. It only steers, so it may be rough but must be cheap.
 */
final class Gate {
  /** A loop that a schedule has moved innermost is a poor one to vectorize below this length. */
  private static final int MIN_INNERMOST_TRIPS = 16;

  private final Routine lifted;
  private final Prelude prelude;
  private final Place top;
  private final List<Expr> trips;
  private final Expr size;
  private final Body guarded;

  Gate(Routine lifted, Body guarded, Prelude prelude, Place top) {
    this.lifted = lifted;
    this.prelude = prelude;
    this.top = top;
    this.trips = busiestPath(guarded, top);
    this.size = trips.stream().reduce(Const.ofLong(1), Exprs::mul);
    this.guarded = guarded;
  }

  /** The product for the values at the site, or for typical ones. */
  double size(Visits visits) {
    return Math.max(0, (double) visits.value(size));
  }

  Plan.Wait waitFor(double threshold) {
    return new Plan.Wait(from(threshold), seesAllLoops());
  }

  /** Whether the nest tells as much of each inner loop's length as that loop's own site would. */
  boolean seesAllLoops() {
    return !lifted.hasColdPath() && seesAllTrips(guarded, top.scope());
  }

  /** Opens for nests of at least this size. */
  Routine from(double threshold) {
    return opensIf(atLeast(threshold, size));
  }

  /**
   * Also stays shut for shapes unlike the typical one for which the schedule was chosen: a short
   * innermost loop, or little work on many rows. Nothing retires a kernel made at build time.
   */
  Routine fromTypical(double threshold, Body scheduled) {
    List<Expr> conditions = new ArrayList<>(List.of(atLeast(threshold, size)));
    List<Expr> reordered = busiestPath(scheduled, top);
    if (!reordered.isEmpty() && !trips.isEmpty()) {
      Expr innermost = reordered.get(reordered.size() - 1);
      if (!(innermost instanceof Const) && !innermost.equals(trips.get(trips.size() - 1))) {
        conditions.add(atLeast(MIN_INNERMOST_TRIPS, innermost));
      }
    }
    Expr rows = Const.ofLong(0);
    for (Matrix matrix : prelude.matrices()) {
      rows = Exprs.add(rows, matrix.rowCount().toExpr(Prim.LONG));
    }
    if (!(rows instanceof Const)) {
      long workPerRow = (long) (threshold / Math.max(1, top.visits().value(rows)));
      conditions.add(Exprs.le(Exprs.mul(rows, Const.ofLong(workPerRow)), size));
    }
    return opensIf(Exprs.all(conditions));
  }

  private static Expr atLeast(double threshold, Expr value) {
    return Exprs.le(Const.ofLong((long) Math.max(1, Math.ceil(threshold))), value);
  }

  private Routine opensIf(Expr condition) {
    Expr large = withoutCostlyReads(withoutCopies(condition));
    Set<Var> needed = new HashSet<>(large.vars());
    List<Stmt> reads = new ArrayList<>();
    for (int i = prelude.statements().size() - 1; i >= 0; i--) {
      Stmt read = prelude.statements().get(i);
      if (read.results().stream().anyMatch(needed::contains)) {
        reads.add(0, read);
        read.operands().forEach(operand -> needed.addAll(operand.vars()));
      }
    }
    Body body = Body.yielding(List.of(large));
    Body open = Body.yielding(List.of(Const.TRUE));
    if (!reads.stream().allMatch(Gate::isCheap)) {
      reads.clear();
      body = open;
    }
    for (int i = reads.size() - 1; i >= 0; i--) {
      Stmt read = reads.get(i);
      Builder then = new Builder();
      then.add(read);
      Builder out = new Builder();
      // What cannot be read opens the gate, so that the site sees the kernel's guards fail.
      body =
          out.build(out.branch(Hoist.isSafe(read, prelude), then.build(then.addAll(body)), open));
    }
    return new Routine(lifted.name(), lifted.backend(), lifted.params(), new Cloner().body(body));
  }

  /** Whether the read copies nothing, and needs no check but that of its own operands. */
  private static boolean isCheap(Stmt read) {
    return !(read instanceof Stmt.Call call) || JdkCalls.isPlainGetter(call.callee());
  }

  /** Takes the sizes that only a costly read would tell to be as they were seen. */
  private Expr withoutCostlyReads(Expr value) {
    Set<Var> costly = new HashSet<>();
    for (Stmt read : prelude.statements()) {
      if (!isCheap(read) || read.operands().stream().anyMatch(operand -> operand.usesAny(costly))) {
        costly.addAll(read.results());
      }
    }
    Cloner seen = new Cloner();
    for (Expr part : Walk.expressions(List.of(value))) {
      if (part.type() == Prim.INT
          && (part instanceof Var || part.is(Op.LENGTH))
          && part.usesAny(costly)) {
        prelude.observed(part).ifPresent(size -> seen.bind(part, Const.of((int) size)));
      }
    }
    return seen.expr(value);
  }

  private Expr withoutCopies(Expr value) {
    Cloner cheap = new Cloner();
    for (Matrix matrix : prelude.matrices()) {
      Expr row = matrix.original();
      for (Expr extent : matrix.extents()) {
        cheap.bind(extent, Exprs.length(row));
        row =
            matrix.extents().indexOf(extent) + 1 < matrix.extents().size()
                ? Exprs.row(row, Const.of(0))
                : row;
      }
    }
    return cheap.expr(value);
  }

  /** The trip counts, outermost first. */
  private List<Expr> busiestPath(Body body, Place place) {
    Loop busiest = null;
    double most = -1;
    for (Stmt statement : body.statements()) {
      for (Loop loop :
          statement instanceof Loop own ? List.of(own) : Walk.all(statement, Loop.class)) {
        double weight = Walk.all(loop, Loop.class).size() * 1e9 + place.trips(loop);
        if (weight > most) {
          busiest = loop;
          most = weight;
        }
      }
    }
    List<Expr> path = new ArrayList<>();
    if (busiest != null) {
      path.add(trips(busiest, place.scope()));
      path.addAll(busiestPath(busiest.body(), place.inside(busiest)));
    }
    return path;
  }

  /** Whether each loop's trip count is foreseen, and within what the gate measures. */
  private boolean seesAllTrips(Body body, Scope scope) {
    for (Stmt statement : body.statements()) {
      if (statement instanceof Loop loop
          && (mostTrips(loop, scope) == null
              || top.visits().value(trips(loop, scope)) > size(top.visits()))) {
        return false;
      }
      Scope within = statement instanceof Loop loop ? scope.inside(loop) : scope;
      if (!statement.bodies().stream().allMatch(inner -> seesAllTrips(inner, within))) {
        return false;
      }
    }
    return true;
  }

  private @Nullable Polynomial mostTrips(Loop loop, Scope scope) {
    if (!loop.isCounted()) {
      return null;
    }
    Polynomial span =
        Polynomial.of(loop.counted().to()).minus(Polynomial.of(loop.counted().from()));
    return new Bounds(prelude).upper(span, scope.unconditional());
  }

  private Expr trips(Loop loop, Scope scope) {
    Polynomial span = mostTrips(loop, scope);
    if (span == null) {
      return Const.ofLong(16);
    }
    Expr trips = span.toExpr(Prim.LONG);
    return scope.ranges().isEmpty() ? trips : Exprs.max(trips, Const.ofLong(1));
  }
}
