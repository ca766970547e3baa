package dev.loopopt.bytecode.inplace;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.options.Options;
import dev.loopopt.options.Pass;
import dev.loopopt.transform.Aliasing;
import dev.loopopt.transform.Count;
import dev.loopopt.transform.CountDown;
import dev.loopopt.transform.Invert;
import dev.loopopt.transform.Peel;
import dev.loopopt.transform.Rotate;
import dev.loopopt.transform.Share;
import dev.loopopt.transform.Simplify;
import dev.loopopt.transform.Unroll;
import dev.loopopt.transform.Unswitch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lifts one loop and runs the forced passes that keep the order of its effects. */
final class ForcedPasses {
  private static final List<Pass> ORDER =
      List.of(
          Pass.HOIST,
          Pass.UNSWITCH,
          Pass.PEEL,
          Pass.UNROLL,
          Pass.COUNT_DOWN,
          Pass.INVERT,
          Pass.ROTATE);

  final LiftedLoop lifted;

  /** The labels of the passes that changed the loop. */
  final List<String> applied = new ArrayList<>();

  private final Options options;
  private Body body;

  ForcedPasses(LoopCode code, Options options) {
    this.options = options;
    List<Pass> forced = of(options);
    lifted = new LiftedLoop(code, forced.contains(Pass.HOIST), forced.contains(Pass.UNSWITCH));
    body = Simplify.run(Count.run(lifted.routine.body()), Aliasing.ANY);
    for (Pass pass : forced) {
      if (pass == Pass.HOIST ? !lifted.hoisted.isEmpty() : run(pass)) {
        applied.add(pass.label());
      }
    }
  }

  static List<Pass> of(Options options) {
    List<Pass> forced = new ArrayList<>();
    for (Pass pass : ORDER) {
      boolean asked = options.forces(pass) || (pass == Pass.UNROLL && options.unroll() != 0);
      if (asked && options.allows(pass)) {
        forced.add(pass);
      }
    }
    return forced;
  }

  /** An invariant has no place until it is pinned, so pinning is what hoists it. */
  Routine result() {
    return lifted.routine.with(Share.run(body, !lifted.hoisted.isEmpty()));
  }

  private boolean run(Pass pass) {
    EachLoop rewriter = new EachLoop(pass);
    body = Simplify.run(rewriter.body(body), Aliasing.ANY);
    return rewriter.changed;
  }

  private final class EachLoop extends Cloner {
    private final Pass pass;
    private boolean changed;

    EachLoop(Pass pass) {
      this.pass = pass;
    }

    @Override
    public void statement(Stmt source, Builder out) {
      Stmt copy = copy(source);
      Body replacement = copy instanceof Loop loop ? apply(loop) : null;
      changed |= replacement != null;
      bind(source.results(), replacement != null ? out.addAll(replacement) : out.add(copy));
    }

    private @Nullable Body apply(Loop loop) {
      return switch (pass) {
        case UNSWITCH -> Unswitch.apply(loop);
        case PEEL -> Peel.apply(loop);
        case UNROLL -> Unroll.apply(loop, options.unroll());
        case COUNT_DOWN -> CountDown.apply(loop);
        case INVERT -> Invert.apply(loop);
        case ROTATE -> Rotate.apply(loop);
        default -> throw new IllegalArgumentException(pass + " is no pass on one loop");
      };
    }
  }
}
