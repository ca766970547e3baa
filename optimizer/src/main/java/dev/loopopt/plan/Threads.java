package dev.loopopt.plan;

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
import dev.loopopt.ir.Stmt;
import dev.loopopt.options.Options;
import dev.loopopt.options.Pass;
import dev.loopopt.remark.Declined;
import dev.loopopt.support.Team;
import dev.loopopt.transform.Parts;
import dev.loopopt.transform.Pipeline;
import dev.loopopt.transform.Ranges;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares the outermost loops with independent iterations among threads. One part of such a loop is
 * scheduled like any other code. Each run of the loop estimates its work, and so its threads.
 */
final class Threads {
  /** The least work that repays waking a helper, and what the waking and waiting cost. */
  private static final double CYCLES_PER_MEMBER = 200_000;

  private static final double TEAM_CYCLES = 60_000;

  /** Loops this much too small when the kernel is compiled may be large enough in later calls. */
  private static final double GROWTH = 16;

  /** Helpers share caches and memory with the caller. */
  private static final double EFFICIENCY = 0.85;

  /** Past this slope the last parts start first, so that light ones fill the gaps at the end. */
  private static final double TRIANGULAR = 1.25;

  /** How much worse than the serial schedule one may look that can also use threads. */
  private static final double TOLERANCE = 1.03;

  private final Prelude prelude;
  private final Options options;
  private final CostModel costs;
  private final Schedule serial;
  private final Supplier<Scheduler> schedulers;
  private final BiFunction<Body, Scope, Pipeline.Result> finisher;
  private final boolean forced;
  private final int threads;

  /**
   * Plans for one kernel.
   *
   * @param serial the best schedule for one thread
   * @param finisher does to scheduled code what the planner does before it outlines it
   */
  Threads(
      Prelude prelude,
      Environment environment,
      CostModel costs,
      Schedule serial,
      Supplier<Scheduler> schedulers,
      BiFunction<Body, Scope, Pipeline.Result> finisher) {
    this.prelude = prelude;
    this.options = environment.options();
    this.costs = costs;
    this.serial = serial;
    this.schedulers = schedulers;
    this.finisher = finisher;
    this.forced = options.forces(Pass.PARALLELIZE);
    // Build-time output runs without loopopt's classes, and so without the team.
    this.threads = environment.live() == null ? 1 : options.usableThreads();
  }

  /** The better of the serial schedule and one of the same body that uses threads. */
  Schedule best(Body body, Place top) {
    Schedule shared = threads > 1 ? shared(body, top) : null;
    return shared != null && (forced || shared.cycles() < TOLERANCE * serial.cycles())
        ? shared
        : serial;
  }

  /** Searches only where the serial schedule was found, since a part is the same loop. */
  private Schedule schedule(Body body, Place place) {
    Set<Move> moves = EnumSet.allOf(Move.class);
    moves.removeIf(move -> move != Move.VECTORIZE && !serial.passes().containsAll(move.passes()));
    return schedulers.get().best(body, place, moves);
  }

  /** Null if no loop of the body is worth sharing. */
  private @Nullable Schedule shared(Body body, Place place) {
    Map<Stmt, Schedule> found = new IdentityHashMap<>();
    for (Stmt statement : body.statements()) {
      Schedule schedule =
          statement instanceof Loop loop
              ? shared(loop, place)
              : statement instanceof Stmt.If branch ? shared(branch, place) : null;
      if (schedule != null) {
        found.put(statement, schedule);
      }
    }
    if (found.isEmpty()) {
      return null;
    }
    Builder out = new Builder();
    Cloner renamed = new Cloner();
    Set<Pass> passes = EnumSet.noneOf(Pass.class);
    double cycles = 0;
    for (Stmt statement : body.statements()) {
      Schedule chosen = found.computeIfAbsent(statement, s -> schedule(Body.of(s), place));
      renamed.bind(statement.results(), renamed.inline(chosen.body(), out));
      cycles += chosen.cycles();
      passes.addAll(chosen.passes());
    }
    return new Schedule(out.build(renamed.exprs(body.yields())), cycles, passes);
  }

  private @Nullable Schedule shared(Stmt.If branch, Place place) {
    Place taken = place.arm(branch, true);
    Place skipped = place.arm(branch, false);
    Schedule then = shared(branch.then(), taken);
    Schedule otherwise = shared(branch.otherwise(), skipped);
    if (then == null && otherwise == null) {
      return null;
    }
    then = then != null ? then : schedule(branch.then(), taken);
    otherwise = otherwise != null ? otherwise : schedule(branch.otherwise(), skipped);
    Stmt both =
        new Stmt.If(
            branch.results(), branch.condition(), then.body(), otherwise.body(), branch.line());
    return new Schedule(Body.of(both), then.cycles() + otherwise.cycles(), then.passes())
        .after(otherwise.passes());
  }

  private @Nullable Schedule shared(Loop loop, Place place) {
    double perRun = costs.of(Body.of(loop), place) / place.visits().count();
    if (!forced && !(perRun * GROWTH >= 2 * CYCLES_PER_MEMBER)) {
      return null;
    }
    Parts parts =
        forced || place.trips(loop) >= 2
            ? Parts.of(loop, place.scope(), options.relaxedFloatingPoint())
            : null;
    if (parts != null) {
      return inParts(parts, place);
    }
    Schedule inner = shared(loop.body(), place.inside(loop));
    return inner == null
        ? null
        : new Schedule(Body.of(loop.with(inner.body())), inner.cycles(), inner.passes());
  }

  private Schedule inParts(Parts parts, Place place) {
    Loop whole = over(parts, parts.whole().from(), parts.whole().to());
    double trips = Math.max(1, place.trips(whole));
    double slope = slope(parts, place);
    int each = partsPerMember(slope);
    int size = Team.partSize((int) trips, threads * each, threads);
    // Parts that fill their vectors are priced as one, so that they get the serial schedule.
    size = size < Team.GRANULE ? size : (int) trips;
    Place inside = new Place(parts.scope(place.scope()), visits(parts, size, place.visits()));
    Schedule part = schedule(Body.of(parts.part()), inside);
    Pipeline.Result code = finisher.apply(part.body(), inside.scope());

    double runs = place.visits().count();
    double perRun = runs == 0 ? 0 : part.cycles() / runs;
    double members = Math.floor(Math.min(Math.min(threads, trips), perRun / CYCLES_PER_MEMBER));
    TeamCall.Cut cut =
        new TeamCall.Cut(
            forced ? Const.of(threads) : members(whole, perRun / trips, place.scope()),
            threads,
            each,
            slope > TRIANGULAR);
    double cycles = members < 2 ? perRun : perRun / (1 + EFFICIENCY * (members - 1)) + TEAM_CYCLES;
    Set<Pass> passes = EnumSet.of(Pass.PARALLELIZE);
    passes.addAll(code.passes());
    return new Schedule(new TeamCall(parts, code.body(), prelude).build(cut), runs * cycles, passes)
        .after(part.passes());
  }

  /** The threads that a run of the loop can keep busy, as an {@code int}. */
  private Expr members(Loop loop, double cyclesPerIteration, Scope scope) {
    Expr work;
    try {
      work = Work.of(loop.body(), scope.inside(loop));
    } catch (Declined unbounded) {
      work = Work.number(1);
    }
    double scale = cyclesPerIteration / CYCLES_PER_MEMBER / Work.observed(work, scope);
    Expr trips = Exprs.convert(Ranges.trips(loop.counted()), Prim.DOUBLE);
    Expr busy = Exprs.mul(trips, Exprs.mul(work, Work.number(scale)));
    return Exprs.min(Exprs.convert(busy, Prim.INT), Const.of(threads));
  }

  /** Many parts even out the load, but each packs its operands again. */
  private int partsPerMember(double slope) {
    if (!serial.passes().contains(Pass.PACK)) {
      return 8;
    }
    return slope > TRIANGULAR || slope < 1 / TRIANGULAR ? 4 : 2;
  }

  /** The work in the second half of the loop over that in the first. */
  private double slope(Parts parts, Place place) {
    Loop.Range whole = parts.whole();
    Expr middle = Exprs.add(whole.from(), Exprs.of(Op.SHR, Ranges.trips(whole), Const.of(1)));
    return costs.of(Body.of(over(parts, middle, whole.to())), place)
        / costs.of(Body.of(over(parts, whole.from(), middle)), place);
  }

  private static Loop over(Parts parts, Expr from, Expr to) {
    return parts.part().with(parts.part().counted().between(from, to));
  }

  /** The visits to all the parts, if each has this size. */
  private static Visits visits(Parts parts, int size, Visits around) {
    Loop.Range whole = parts.whole();
    Expr end = Exprs.min(Exprs.add(parts.first(), size), whole.to());
    return around
        .inside(parts.part().with(new Loop.Range(parts.first(), whole.from(), whole.to(), size)))
        .inside(parts.part().with(new Loop.Range(parts.end(), end, Exprs.add(end, 1), 1)));
  }
}
