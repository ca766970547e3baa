package dev.loopopt.plan;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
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
import dev.loopopt.transform.Helpers;
import dev.loopopt.transform.Loops;
import dev.loopopt.vector.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the cycles that code takes over one run of the kernel. An innermost loop goes at the
 * pace of its slowest resource: execution units, a chain of dependences, or memory. The original
 * loop is priced the same way as every candidate.
 */
final class CostModel {
  private static final double NATIVE_CALL = 20;
  private static final double NATIVE_ARGUMENT = 2;
  private static final double JAVA_CALL = 30;
  private static final double LOOP_ENTRY = 3;
  private static final double BRANCH = 1.5;
  private static final double SPILL = 1.2;
  private static final double SITE = 30;
  private static final double ROW = 3;
  private static final double HASHED_ROW = 10;

  /** With more rows than this, their headers and the hash table leave the nearer caches. */
  private static final double CACHED_ROWS = 4096;

  private static final double DISTANT_HASHED_ROW = 45;
  private static final double COPIED_BYTES_PER_CYCLE = 12;

  private static final double CACHED_BYTES_PER_CYCLE = 28;

  /** New memory is cleared, misses the caches, and is collected. */
  private static final double FRESH_BYTES_PER_CYCLE = 2;

  /** What is left of an iteration's cost in HotSpot's unrolled vector loops. */
  private static final double UNROLLED = 0.7;

  /** The cycles' worth of instructions that the processor holds in flight. */
  private static final double WINDOW = 60;

  private final @Nullable Target target;
  private final HotSpot hotSpot;
  private final Prelude prelude;

  CostModel(@Nullable Target target, HotSpot hotSpot, Prelude prelude) {
    this.hotSpot = hotSpot;
    this.target = target;
    this.prelude = prelude;
  }

  /** The cycles spent once per run on the call and on the guards of rows. */
  double entry(Place top) {
    double cycles = SITE + prelude.charges();
    for (Matrix matrix : prelude.matrices()) {
      double rows = rows(matrix, top);
      double hashed = rows > CACHED_ROWS ? DISTANT_HASHED_ROW : HASHED_ROW;
      cycles += SITE + rows * (ROW + (prelude.hashesRows() ? hashed : 0));
    }
    return cycles;
  }

  /** The cycles spent once per run on scratch arrays that no pool keeps. */
  double allocation(Body body, Place top) {
    return prelude.scratchArrays().freshBytes(Walk.used(body), top.visits())
        / FRESH_BYTES_PER_CYCLE;
  }

  /** The cycles spent once per run on the flat copies that the body reads. */
  double flatCopies(Body body, Place place) {
    double cycles = 0;
    for (Matrix matrix : prelude.matrices()) {
      if (prelude.scratchArrays().copyOf(matrix).filter(Walk.used(body)::contains).isPresent()) {
        double width = (double) place.visits().value(matrix.width());
        cycles +=
            rows(matrix, place)
                * (JAVA_CALL + width * matrix.element().bytes() / COPIED_BYTES_PER_CYCLE);
      }
    }
    return cycles;
  }

  private static double rows(Matrix matrix, Place place) {
    return (double) place.visits().value(matrix.rowCount().toExpr(Prim.LONG));
  }

  double of(Body body, Place place) {
    return of(body, place, false);
  }

  /** One loop's own share: its entry, and its statements other than inner loops and branches. */
  double withoutInnerLoops(Loop loop, Place place) {
    return place.visits().count() * LOOP_ENTRY
        + place.inside(loop).visits().count() * (1 + throughput(loop, place.inside(loop)));
  }

  private double of(Body body, Place start, boolean inNative) {
    double cycles = 0;
    Place place = start;
    Set<Expr> copied = new HashSet<>();
    for (Stmt statement : body.statements()) {
      if (statement instanceof Loop loop) {
        cycles +=
            Loops.isInnermost(loop) && !Walk.has(loop.body(), Stmt.Call.class)
                ? innermost(loop, place, inNative)
                : withoutInnerLoops(loop, place) + of(loop.body(), place.inside(loop), inNative);
      } else if (statement instanceof Stmt.If branch) {
        cycles +=
            of(branch.then(), place.arm(branch, true), inNative)
                + of(branch.otherwise(), place.arm(branch, false), inNative);
      } else if (statement instanceof Stmt.Call call && call.callee() instanceof Routine routine) {
        double overhead = NATIVE_CALL + NATIVE_ARGUMENT * call.args().size();
        cycles +=
            place.visits().count() * overhead + of(Outline.inline(call, routine), place, true);
      } else if (statement instanceof Stmt.Call call && Helpers.isArraycopy(call)) {
        cycles += copy(call.args(), copied.add(call.args().get(0)), place);
      } else if (statement instanceof Stmt.Call) {
        cycles += place.visits().count() * JAVA_CALL;
      } else if (statement instanceof Stmt.Access access && access.index().type().lanes() > 1) {
        // Few iterations may have become one vector, and no loop.
        cycles += place.visits().count() * access(access);
      }
      place = place.after(statement);
    }
    return cycles;
  }

  /** A call of {@code System.arraycopy} moves a vector per cycle, if memory keeps up. */
  private static double copy(List<Expr> args, boolean isCold, Place place) {
    Expr from = args.get(0).is(Op.AS) ? args.get(0).arg(0) : args.get(0);
    Expr to = args.get(2).is(Op.AS) ? args.get(2).arg(0) : args.get(2);
    Builder out = new Builder();
    out.forEach(
        Const.of(0),
        args.get(4),
        (body, i) ->
            body.store(to, Exprs.add(args.get(3), i), body.load(from, Exprs.add(args.get(1), i))));
    Loop loop = (Loop) out.build().statements().get(0);
    Place inside = place.inside(loop);
    double moving = Exprs.elementType(from).lane().bytes() / CACHED_BYTES_PER_CYCLE;
    double memory =
        isCold ? MemoryCosts.perIteration(Walk.all(loop, Stmt.Access.class), inside) : 0;
    return place.visits().count() * JAVA_CALL + inside.visits().count() * Math.max(moving, memory);
  }

  private double innermost(Loop loop, Place place, boolean inNative) {
    Place inside = place.inside(loop);
    double entries = place.visits().count();
    double iterations = inside.visits().count();
    if (iterations == 0) {
      return entries;
    }
    double trips = iterations / entries;
    double busy = 0.25 + throughput(loop, inside);
    // The chains of short loops overlap with those of the loop's next run.
    double waiting = Recurrences.latency(loop) * Math.min(1, trips * busy / WINDOW);
    double memory =
        loop.isCounted() ? MemoryCosts.perIteration(Walk.all(loop, Stmt.Access.class), inside) : 0;
    int lanes = inNative ? 1 : hotSpot.lanes(loop);
    if (lanes > 1) {
      // Its scalar loops before and after the vector loop take a vector's worth or two.
      double scalarTrips = Math.min(trips, 1.5 * lanes);
      return entries
          * (LOOP_ENTRY
              + scalarTrips * busy
              + (trips - scalarTrips) * slowest(UNROLLED * busy / lanes, memory));
    }
    double spilling = inNative ? 0 : SPILL * HotSpot.spills(loop);
    return entries * LOOP_ENTRY + iterations * slowest(Math.max(busy, waiting) + spilling, memory);
  }

  /** Two resources never overlap perfectly. */
  private static double slowest(double a, double b) {
    return Math.max(a, b) + 0.2 * Math.min(a, b);
  }

  /** The execution cycles of one iteration, without inner loops and calls. */
  private double throughput(Loop loop, Place inside) {
    List<Expr> values = new ArrayList<>(loop.body().yields());
    double cycles = statements(loop.body(), inside, values);
    Set<Var> local = Walk.defined(loop);
    for (Expr value : Walk.expressions(values)) {
      if (value instanceof Apply apply && apply.usesAny(local) && !isBroadcastLoad(apply, loop)) {
        cycles +=
            target != null && isVector(apply) ? target.cycles(apply) : OpCosts.throughput(apply);
      }
    }
    return cycles;
  }

  private double statements(Body body, Place place, List<Expr> values) {
    double cycles = 0;
    for (Stmt statement : body.statements()) {
      if (statement instanceof Stmt.Access access) {
        cycles += access(access);
        values.add(access.array());
        values.add(access.when());
        if (!place.scope().isRegular(Polynomial.of(access.index()))) {
          values.add(access.index());
        }
        if (access instanceof Stmt.Store store) {
          values.add(store.value());
        }
      } else if (statement instanceof Stmt.If branch) {
        cycles +=
            BRANCH
                + statements(branch.then(), place, values)
                + statements(branch.otherwise(), place, values);
        values.add(branch.condition());
        values.addAll(branch.then().yields());
        values.addAll(branch.otherwise().yields());
      } else if (statement instanceof Stmt.Break exit) {
        cycles += 0.5;
        values.add(exit.condition());
      } else {
        values.addAll(statement.operands());
      }
    }
    return cycles;
  }

  private double access(Stmt.Access access) {
    if (target != null && access.type().lanes() > 1) {
      // Loads have ports of their own, so they mostly hide behind the arithmetic.
      return target.cycles(access)
          * (access instanceof Stmt.Load && access.index().type().lanes() == 1 ? 0.5 : 1);
    }
    double predicate = access.when() instanceof Const ? 0 : BRANCH;
    return predicate + (access instanceof Stmt.Store ? OpCosts.STORE : OpCosts.LOAD);
  }

  /** A load fills all lanes at no extra cost. */
  private static boolean isBroadcastLoad(Apply apply, Loop loop) {
    return apply.is(Op.BROADCAST)
        && apply.type().lane().bytes() >= 4
        && loop.body().statements().stream()
            .anyMatch(s -> s instanceof Stmt.Load load && load.result().equals(apply.arg(0)));
  }

  private static boolean isVector(Apply apply) {
    return apply.type().lanes() > 1 || apply.arg(0).type().lanes() > 1 || apply.is(Op.LANES);
  }
}
