package dev.loopopt;

import dev.loopopt.bytecode.aot.ClassRewriter;
import dev.loopopt.bytecode.aot.Defects;
import dev.loopopt.bytecode.aot.Marker;
import dev.loopopt.bytecode.aot.ProfiledLoops;
import dev.loopopt.bytecode.inplace.InPlace;
import dev.loopopt.bytecode.inplace.TailRecursion;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.text.Printer;
import dev.loopopt.options.Options;
import dev.loopopt.plan.Environment;
import dev.loopopt.plan.Plan;
import dev.loopopt.plan.Planner;
import dev.loopopt.profile.Profile;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.remark.Remark;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites classes at build time, one at a time and from any number of threads.
 *
 * <p>The output needs no loopopt library, and keeps the class's version and default {@code
 * serialVersionUID}. Equal input gives equal output, and output is not rewritten again. Kernels
 * hold copies of the class's own methods, so they do not see a redefinition of those.
 */
public final class Optimizer {
  /**
   * What became of one class.
   *
   * @param classFile the very array that was given, if nothing changed
   * @param companions new classes that belong beside this one, by internal name
   * @param staleMethods those left out because they have changed since the profile
   * @param rewrittenBefore whether an earlier pass had done the work
   * @param warning why the class could not be read or written, and so is unchanged
   */
  @SuppressWarnings("ArrayRecordComponent") // Callers compare the array by identity.
  public record Result(
      byte[] classFile,
      Map<String, byte[]> companions,
      List<Remark> remarks,
      Set<String> staleMethods,
      boolean rewrittenBefore,
      @Nullable String warning) {}

  private final Options options;
  private final @Nullable Profile profile;
  private final Consumer<String> dump;

  public Optimizer(Options options) {
    this(options, null, text -> {});
  }

  /**
   * Creates an optimizer.
   *
   * @param profile if given, only the loops that it found hot are tried
   * @param dump given the IR after each stage, for the methods that the {@code dump} option names
   */
  public Optimizer(Options options, @Nullable Profile profile, Consumer<String> dump) {
    this.options = options;
    this.profile = profile;
    this.dump = dump;
  }

  /** Never throws for a corrupt or too new class: see {@link Result#warning}. */
  public Result optimize(byte[] classFile) {
    String defect = Defects.in(classFile);
    if (defect != null) {
      return unchanged(classFile, false, defect);
    }
    try {
      return Marker.isOn(classFile) ? unchanged(classFile, true, null) : rewrite(classFile);
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      return unchanged(classFile, false, "cannot rewrite the class: " + e);
    }
  }

  private static Result unchanged(byte[] classFile, boolean before, @Nullable String warning) {
    return new Result(classFile, Map.of(), List.of(), Set.of(), before, warning);
  }

  private Result rewrite(byte[] original) {
    List<Remark> remarks = new ArrayList<>();
    byte[] looping = TailRecursion.rewrite(original, options, remarks::add);
    ProfiledLoops hot = profile == null ? ProfiledLoops.NONE : ProfiledLoops.of(looping, profile);
    Consumer<Remark> timed =
        remark -> remarks.add(remark.measured(0, 0, hot.millis(remark.place())));
    byte[] bytes =
        InPlace.isRequested(options) ? InPlace.rewrite(looping, options, timed) : looping;
    ClassRewriter rewriter = new ClassRewriter(bytes, new Choice(hot), timed);
    boolean changed = rewriter.run() || bytes != original;
    byte[] result = changed ? rewriter.toBytes() : original;
    return new Result(result, rewriter.companions(), remarks, hot.stale(), false, null);
  }

  /** Tries the loops that the options and the profile select, and lets the planner judge them. */
  private final class Choice implements ClassRewriter.Policy {
    private final ProfiledLoops hot;

    Choice(ProfiledLoops hot) {
      this.hot = hot;
    }

    @Override
    public boolean selects(Remark.Place loop) {
      return options.selects(loop.className(), loop.method())
          && (profile == null || hot.loops().containsKey(loop));
    }

    @Override
    public Plan.Kernel plan(Routine lifted, Remark.Place loop) {
      BiConsumer<String, Routine> trace =
          (stage, routine) -> {
            if (options.dump().matches(loop.className(), loop.method())) {
              dump.accept("// " + loop + " after " + stage + "\n" + Printer.print(routine));
            }
          };
      trace.accept("lift", lifted);
      if (Planner.plan(lifted, new Environment(options, null, null, trace, hot.behaviour(loop)))
          instanceof Plan.Kernel kernel) {
        return kernel;
      }
      throw new Declined(Cause.TOO_SMALL, "the loop's constant bounds are small", loop.line());
    }
  }
}
