package dev.loopopt.plan;

import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Budget;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.options.Options;
import dev.loopopt.options.Pass;
import dev.loopopt.profile.Behaviour;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.transform.Aliasing;
import dev.loopopt.transform.Pipeline;
import dev.loopopt.transform.Simplify;
import dev.loopopt.vector.Prefetch;
import dev.loopopt.vector.ScalarForms;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Turns a lifted loop into a kernel, when the best schedule beats leaving the loop to HotSpot. */
public final class Planner {
  private final Routine lifted;
  private final Environment environment;
  private final Options options;
  private final Prelude prelude;

  private Planner(Routine lifted, Environment environment) {
    this.lifted = lifted;
    this.environment = environment;
    this.options = environment.options();
    this.prelude = new Prelude(lifted.params(), environment.live());
  }

  /**
   * Plans one site's loop.
   *
   * @throws Declined when the loop is better left to HotSpot
   */
  public static Plan plan(Routine lifted, Environment environment) {
    return plan(lifted, Map.of(), environment);
  }

  /**
   * Plans for a whole run of a loop, although its live values may be those of a late iteration.
   *
   * @param starts the values of some parameters where the loop is entered
   */
  public static Plan plan(Routine lifted, Map<Var, Expr> starts, Environment environment) {
    try {
      return Budget.limit(() -> new Planner(lifted, environment).plan(starts));
    } catch (ArithmeticException overflow) {
      // The analyses compute exactly, in longs.
      throw new Declined(Cause.LIMIT, "constants too large to analyze", 0);
    }
  }

  private Plan plan(Map<Var, Expr> starts) {
    Pipeline pipeline =
        new Pipeline(options, (pass, body) -> environment.trace().accept(pass, lifted.with(body)));
    Set<Pass> applied = EnumSet.noneOf(Pass.class);
    Body guarded = new Guards(lifted, prelude, environment).establish(pipeline, applied);
    Behaviour behaviour = behaviour(guarded, starts);
    // Testing wants the schedules of large inputs, whatever the first call brings.
    Place top = top(guarded, starts, behaviour, !options.compileAlways());
    Gate gate = new Gate(lifted, guarded, prelude, top);
    double size = gate.size(top.visits());
    boolean mayWait = environment.live() != null && !options.compileAlways();
    if (mayWait && size < Worth.MIN_SIZE) {
      return gate.waitFor(Worth.MIN_SIZE);
    }
    CostModel costs = new CostModel(environment.target(), HotSpot.forKernels(environment), prelude);
    double original =
        new CostModel(null, HotSpot.forOriginals(environment), prelude).of(guarded, top);
    Moves moves = new Moves(prelude, environment);
    Scheduler scheduler = new Scheduler(moves, costs, options, original);
    Pipeline.Result enabled = pipeline.beforeScheduling(guarded, top.scope());
    Schedule serial = scheduler.best(enabled.body(), top, EnumSet.allOf(Move.class));
    Threads threads =
        new Threads(
            prelude,
            environment,
            costs,
            serial,
            () -> new Scheduler(moves, costs, options, original),
            (body, scope) -> finish(pipeline.afterScheduling(moves.link(body), scope)));
    boolean isNest = Walk.all(guarded, Loop.class).size() > 1;
    boolean isLoneLoop = Walk.all(lifted.body(), Loop.class).size() == 1;
    ScalarForms forms = new ScalarForms(prelude, options, environment.live() != null, isLoneLoop);
    Schedule best = ScalarLoops.improve(threads.best(enabled.body(), top), top, forms, costs);
    Pipeline.Result finished = pipeline.afterScheduling(moves.link(best.body()), top.scope());
    applied.addAll(enabled.passes());
    applied.addAll(best.passes());
    applied.addAll(finished.passes());

    environment.trace().accept("the search" + scheduler.log(), lifted.with(best.body()));

    double overhead = costs.entry(top) + costs.allocation(best.body(), top);
    Worth worth = new Worth(original, best.cycles(), overhead, size, isNest);
    boolean forced = options.compileAlways() || applied.stream().anyMatch(options::forces);
    if (!forced && !worth.isClear() && !(mayWait && worth.deservesRace(prelude))) {
      if (mayWait && worth.mayGrow()) {
        // Where only the nest's guards eat the gain, an inner loop may gain without them.
        return worth.isSmall()
            ? gate.waitFor(worth.nextSize())
            : new Plan.Wait(gate.from(worth.nextSize()), false);
      }
      Declined obstacle = scheduler.obstacle();
      if (obstacle != null) {
        throw obstacle;
      }
      // Only an inner loop's own site could fix a stride for the vectorizer.
      boolean triedLanes = environment.target() != null && Shape.hasConstantStrides(guarded);
      boolean covers = !worth.gainsWithoutGuards() && gate.seesAllLoops() && triedLanes;
      throw new Declined(Cause.NO_GAIN, "no schedule is clearly faster", 0, covers);
    }
    Body code = finished.body();
    if (applied.contains(Pass.VECTORIZE) && prefetches(!isNest && Prefetch.pays(guarded, size))) {
      code = Prefetch.run(code);
      applied.add(Pass.PREFETCH);
    }
    Routine kernel = assemble(code);
    if (HotSpot.forKernels(environment) == HotSpot.JDK_17) {
      JitFaults.avoid(kernel.body(), top.scope());
    }
    double threshold =
        forced ? 1 : mayWait || isNest ? worth.leastSize() : worth.leastUnwatchedSize();
    Routine test =
        forced || mayWait ? gate.from(threshold) : gate.fromTypical(threshold, best.body());
    List<String> passes = applied.stream().map(Pass::label).toList();
    return new Plan.Kernel(test, kernel, passes, prelude.purposes(), worth.gain(), behaviour);
  }

  private Place top(Body guarded, Map<Var, Expr> starts, Behaviour behaviour, boolean useObserved) {
    Expectations expected = new Expectations(behaviour, guarded, prelude);
    Visits once = Visits.once(prelude, useObserved, expected);
    return new Place(Scope.top(prelude), Starts.suppose(once, starts, guarded, prelude));
  }

  private Behaviour behaviour(Body guarded, Map<Var, Expr> starts) {
    Environment.Live live = environment.live();
    Consumer<Behaviour> profile = live == null ? null : live.profile();
    if (profile == null) {
      return environment.profiled();
    }
    Place top = top(guarded, starts, Behaviour.UNKNOWN, true);
    Behaviour seen = Rehearsal.of(guarded, top, prelude.values());
    profile.accept(seen);
    return seen;
  }

  private boolean prefetches(boolean pays) {
    return options.forces(Pass.PREFETCH) || (pays && options.allows(Pass.PREFETCH));
  }

  /** Makes the code that one thread runs ready to be a routine. */
  private static Pipeline.Result finish(Pipeline.Result scheduled) {
    Body body = Simplify.run(scheduled.body(), Aliasing.DISTINCT);
    return new Pipeline.Result(Outline.smallMethods(body, false), scheduled.passes());
  }

  private Routine assemble(Body scheduled) {
    Body body = Simplify.run(scheduled, Aliasing.DISTINCT);

    Set<Var> used = Walk.used(body);
    Builder out = new Builder();
    prelude.mergedStatements().forEach(out::add);
    prelude.scratchArrays().acquire(used, out);
    // Guards run once, so they must not count against the size of the method with the loops.
    List<Expr> results =
        out.add(Outline.of(Outline.smallMethods(body, false), "nest", Routine.Backend.BYTECODE));
    prelude.scratchArrays().release(used, out);
    Routine kernel = lifted.with(HandBack.guarded(out.build().statements(), results));
    environment.trace().accept("kernel", kernel);
    return kernel;
  }
}
