package dev.loopopt.transform;

import static dev.loopopt.transform.LoopWalk.innerFirst;
import static dev.loopopt.transform.LoopWalk.innermost;

import dev.loopopt.analysis.Facts;
import dev.loopopt.analysis.Induction;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Verifier;
import dev.loopopt.ir.Walk;
import dev.loopopt.options.Options;
import dev.loopopt.options.Pass;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the classical passes in order, as the options allow or force them. Each change is
 * simplified, traced and, with assertions on, verified.
 */
public final class Pipeline {
  /** A body, and the passes that changed it. */
  public record Result(Body body, List<Pass> passes) {}

  /** A pass that is not on by default runs only when forced. */
  record Step(Pass pass, boolean byDefault) {}

  /** Passes that uncover loops for the scheduler. They keep every range. */
  static final List<Step> ENABLING =
      List.of(
          new Step(Pass.EVALUATE, true),
          new Step(Pass.FULL_UNROLL, true),
          new Step(Pass.ELIMINATE_INDUCTIONS, true),
          new Step(Pass.PEEL, true),
          new Step(Pass.SPLIT, true),
          new Step(Pass.UNSWITCH, true),
          new Step(Pass.CLOSED_FORM, true),
          new Step(Pass.COALESCE, true),
          new Step(Pass.FUSE, false),
          new Step(Pass.NORMALIZE, true),
          // Splitting and normalizing uncover more loops of a constant length.
          new Step(Pass.FULL_UNROLL, true));

  /** Passes that shape the final loops, and hide them from analysis. */
  static final List<Step> FINISHING =
      List.of(
          new Step(Pass.LOAD_AHEAD, false),
          new Step(Pass.SCALE_INDEX, false),
          new Step(Pass.STRENGTH_REDUCE, false),
          new Step(Pass.SPLIT_ACCUMULATORS, false),
          new Step(Pass.UNROLL, false),
          new Step(Pass.COUNT_DOWN, false),
          new Step(Pass.INVERT, false),
          new Step(Pass.ROTATE, false));

  private final Options options;
  private final BiConsumer<String, Body> trace;

  /** {@code trace} is told the name and the result of each pass that changes something. */
  public Pipeline(Options options, BiConsumer<String, Body> trace) {
    this.options = options;
    this.trace = trace;
  }

  /**
   * For counted loops that still hold their checks: makes more of those checks provable. It may add
   * guards to the facts.
   */
  public Result beforeGuards(Body body, Facts facts) {
    Body ordered = options.allows(Pass.SPLIT) ? EdgeTests.run(body, facts) : body;
    Body exposed = options.allows(Pass.PEEL) ? WrapAround.run(ordered) : ordered;
    return exposed == ordered
        ? new Result(ordered, List.of())
        : new Result(finish(Pass.PEEL, body, exposed, Aliasing.ANY, facts), List.of(Pass.PEEL));
  }

  /** For a guarded body. It may add guards to the scope's facts. */
  public Result beforeScheduling(Body body, Scope scope) {
    Body tabulated = options.allows(Pass.HOIST) ? Tabulate.run(body, scope) : body;
    if (tabulated == body) {
      return run(ENABLING, body, scope);
    }
    Result rest =
        run(ENABLING, finish(Pass.HOIST, body, tabulated, Aliasing.DISTINCT, scope.facts()), scope);
    return new Result(rest.body(), Ranges.plus(rest.passes(), Pass.HOIST));
  }

  /** As {@link #beforeScheduling}. Innermost loops may lose their ranges. */
  public Result afterScheduling(Body body, Scope scope) {
    return run(FINISHING, body, scope);
  }

  Result run(List<Step> steps, Body body, Scope scope) {
    Body current = body;
    List<Pass> fired = new ArrayList<>();
    for (Step step : steps) {
      Pass pass = step.pass();
      boolean forced = options.forces(pass) || (pass == Pass.UNROLL && options.unroll() != 0);
      if (options.allows(pass) && (forced || step.byDefault())) {
        Body changed = apply(pass, forced, current, scope);
        if (changed != current) {
          current = finish(pass, current, changed, Aliasing.DISTINCT, scope.facts());
          fired.add(pass);
        }
      }
    }
    return new Result(current, fired);
  }

  private Body apply(Pass pass, boolean forced, Body body, Scope scope) {
    return switch (pass) {
      case PEEL -> {
        Body exposed = WrapAround.run(body);
        yield forced ? innermost(exposed, scope, (loop, at) -> Peel.apply(loop)) : exposed;
      }
      case SPLIT -> IndexSplit.run(body, scope, forced);

      case FUSE -> Fuse.run(body, scope);
      case EVALUATE,
          FULL_UNROLL,
          ELIMINATE_INDUCTIONS,
          UNSWITCH,
          CLOSED_FORM,
          COALESCE,
          NORMALIZE ->
          innerFirst(body, scope, (loop, at) -> rewrite(pass, forced, loop, at));
      default -> innermost(body, scope, (loop, at) -> rewrite(pass, forced, loop, at));
    };
  }

  private @Nullable Body rewrite(Pass pass, boolean forced, Loop loop, Scope scope) {
    return switch (pass) {
      case EVALUATE -> Evaluate.apply(loop);
      case FULL_UNROLL -> forced || FullUnroll.pays(loop) ? FullUnroll.apply(loop) : null;
      case ELIMINATE_INDUCTIONS ->
          Loops.isFull(loop) && !Induction.of(loop).isEmpty()
              ? Count.closeInductions(loop, false)
              : null;
      case UNSWITCH -> Unswitch.apply(loop);
      case CLOSED_FORM -> ClosedForm.apply(loop, scope);
      case COALESCE -> Coalesce.apply(loop, scope, forced);
      case NORMALIZE -> forced || Normalize.isWindow(loop, scope) ? Normalize.apply(loop) : null;
      case LOAD_AHEAD -> LoadAhead.apply(loop, scope);
      case SCALE_INDEX -> ScaleIndex.apply(loop, scope);
      case STRENGTH_REDUCE -> StrengthReduce.apply(loop);
      case SPLIT_ACCUMULATORS -> SplitAccumulators.apply(loop, options.relaxedFloatingPoint());
      case UNROLL -> Unroll.apply(loop, options.unroll());
      case COUNT_DOWN -> CountDown.apply(loop);
      case INVERT -> Invert.apply(loop);
      case ROTATE -> Rotate.apply(loop);
      default -> throw new IllegalArgumentException(pass + " is no pass on one loop");
    };
  }

  private Body finish(Pass pass, Body before, Body changed, Aliasing aliasing, Facts facts) {
    assert isValid(pass.label(), before, changed, facts);
    Body tidy = Simplify.run(changed, aliasing);
    assert isValid("simplify after " + pass.label(), before, tidy, facts);
    trace.accept(pass.label(), tidy);
    return tidy;
  }

  /** A pass may bring in invariants of its own, such as scratch arrays. */
  private static boolean isValid(String stage, Body before, Body after, Facts facts) {
    Set<Var> inScope = new HashSet<>(Walk.free(before));
    Walk.free(after).stream().filter(facts::isInvariant).forEach(inScope::add);
    Verifier.verify(stage, after, inScope);
    return true;
  }
}
