package dev.loopopt.plan;

import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Budget;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.options.Options;
import dev.loopopt.options.Pass;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.transform.Aliasing;
import dev.loopopt.transform.Pipeline;
import dev.loopopt.transform.Simplify;
import dev.loopopt.vector.Prefetch;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns a lifted loop into a kernel, when the best schedule beats leaving the loop to HotSpot. */
public final class Planner {
  /** The estimated gain below which a kernel is not worth the risk of a wrong estimate. */
  private static final double MIN_GAIN = 1.25;

  /** In a brief run, the entries and remainders of loops outweigh what the estimates know. */
  private static final double MIN_GAIN_WHEN_BRIEF = 2.2;

  private static final double BRIEF_CYCLES = 8000;

  /** A gain that is as good as none, and no loss. */
  private static final double EVEN = 0.9;

  /** Nests below this size are not planned. */
  private static final double MIN_SIZE = 32;

  /** Below these sizes a nest, or a single loop, may yet gain when it is larger. */
  private static final double SMALL_NEST = 4096;

  private static final double SMALL_LOOP = 256;

  /** How much larger it must be then. Each new attempt has HotSpot compile the method again. */
  private static final double GROWTH = 6;

  private final Routine lifted;
  private final Environment environment;
  private final Options options;
  private final Prelude prelude;
  private Place top;

  private Planner(Routine lifted, Environment environment) {
    this.lifted = lifted;
    this.environment = environment;
    this.options = environment.options();
    this.prelude = new Prelude(lifted.params(), environment.live());
    // Testing wants the schedules of large inputs, whatever the first call brings.
    this.top = new Place(Scope.top(prelude), Visits.once(prelude, !options.compileAlways()));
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
    return Budget.limit(() -> new Planner(lifted, environment).plan(starts));
  }

  private Plan plan(Map<Var, Expr> starts) {
    Pipeline pipeline =
        new Pipeline(options, (pass, body) -> environment.trace().accept(pass, lifted.with(body)));
    Set<Pass> applied = EnumSet.noneOf(Pass.class);
    Body guarded = new Guards(lifted, prelude, environment).establish(pipeline, applied);
    top =
        new Place(
            top.scope(),
            top.visits().supposing(withCursors(starts, guarded), lowerBounds(guarded)));
    Gate gate = new Gate(lifted, guarded, prelude, top);
    double size = gate.size(top.visits());
    boolean mayWait = environment.live() != null && !options.compileAlways();
    if (mayWait && size < MIN_SIZE) {
      return new Plan.Wait(gate.from(MIN_SIZE));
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
    Schedule best =
        ScalarLoops.improve(threads.best(enabled.body(), top), top, prelude, environment, costs);
    Pipeline.Result finished = pipeline.afterScheduling(moves.link(best.body()), top.scope());
    applied.addAll(enabled.passes());
    applied.addAll(best.passes());
    applied.addAll(finished.passes());

    environment.trace().accept("the search" + scheduler.log(), lifted.with(best.body()));

    double overhead = costs.entry(top);
    double gain = original / (best.cycles() + overhead);
    boolean forced = options.compileAlways() || applied.stream().anyMatch(options::forces);
    boolean isNest = Walk.all(guarded, Loop.class).size() > 1;
    // The agent times a kernel of so small a gain against its loop.
    boolean worthRacing = mayWait && !isNest && size >= SMALL_LOOP && gain > EVEN && dispatches();
    double needed = original < BRIEF_CYCLES ? MIN_GAIN_WHEN_BRIEF : MIN_GAIN;
    if (gain < needed && !forced && !worthRacing) {
      if (mayWait && size < (isNest ? SMALL_NEST : SMALL_LOOP)) {
        return new Plan.Wait(gate.from(GROWTH * size));
      }
      Declined obstacle = scheduler.obstacle();
      throw obstacle != null
          ? obstacle
          : new Declined(Cause.NO_GAIN, "no schedule is clearly faster", 0);
    }
    double breakEven = size * 2 * overhead / Math.max(original - best.cycles(), 1);
    boolean prefetches =
        applied.contains(Pass.VECTORIZE)
            && (options.forces(Pass.PREFETCH)
                || (options.allows(Pass.PREFETCH) && !isNest && Prefetch.pays(guarded, size)));
    if (prefetches) {
      applied.add(Pass.PREFETCH);
    }
    Routine kernel = assemble(prefetches ? Prefetch.run(finished.body()) : finished.body());
    List<String> passes = new ArrayList<>();
    applied.forEach(pass -> passes.add(pass.label()));
    double threshold = forced ? 1 : Math.max(MIN_SIZE, Math.min(breakEven, size / 2));
    Routine test =
        forced || mayWait ? gate.from(threshold) : gate.fromTypical(threshold, best.body());
    return new Plan.Kernel(test, kernel, passes, prelude.purposes(), gain);
  }

  /**
   * Starts the cursors that are kept in fields at zero. The program has run on since it offered the
   * live objects, so an iterator is seen at its end.
   */
  private Map<Var, Expr> withCursors(Map<Var, Expr> starts, Body body) {
    Map<Var, Expr> all = new HashMap<>(starts);
    Set<Var> lowerBounds = lowerBounds(body);
    for (Stmt.PutField put : Walk.all(body, Stmt.PutField.class)) {
      for (Stmt read : prelude.statements()) {
        if (read instanceof Stmt.GetField get
            && get.field().equals(put.field())
            && lowerBounds.contains(get.result())) {
          all.put(get.result(), Const.zero(get.result().type()));
        }
      }
    }
    return all;
  }

  /**
   * Whether the loop calls one of the application's classes behind a guard. If it meets others too,
   * HotSpot makes a real call in each iteration, which no estimate can know.
   */
  private boolean dispatches() {
    for (Stmt statement : prelude.statements()) {
      if (statement instanceof Stmt.Check check
          && check.condition().is(Op.HAS_CLASS)
          && check.condition().arg(1).type() instanceof Type.Instance type) {
        Class<?> receiver = type.loaded();
        if (receiver != null && receiver.getClassLoader() != null) {
          return true;
        }
      }
    }
    return false;
  }

  /** The variables that only ever start a range. */
  private static Set<Var> lowerBounds(Body body) {
    Set<Var> starts = new HashSet<>();
    Set<Var> ends = new HashSet<>();
    for (Loop loop : Walk.all(body, Loop.class)) {
      if (loop.isCounted()) {
        starts.addAll(loop.counted().from().vars());
        ends.addAll(loop.counted().to().vars());
      }
    }
    starts.removeAll(ends);
    return starts;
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
