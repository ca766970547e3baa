package dev.loopopt;

import dev.loopopt.bytecode.aot.ClassRewriter;
import dev.loopopt.bytecode.aot.Marker;
import dev.loopopt.bytecode.inplace.InPlace;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.text.Printer;
import dev.loopopt.options.Options;
import dev.loopopt.plan.Environment;
import dev.loopopt.plan.Plan;
import dev.loopopt.plan.Planner;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.remark.Remark;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites classes at build time, one at a time and from any number of threads.
 *
 * <p>The output needs no loopopt library, and keeps the class's version and default {@code
 * serialVersionUID}. Equal input gives equal output, and output is not rewritten again. Kernels
 * hold copies of the class's own methods, so they do not see a redefinition of those.
 */
public final class Optimizer {
  /** What became of one class. */
  public static final class Result {
    private final byte[] classFile;
    private final Map<String, byte[]> companions;
    private final List<Remark> remarks;
    private final @Nullable String warning;

    private Result(
        byte[] classFile,
        Map<String, byte[]> companions,
        List<Remark> remarks,
        @Nullable String warning) {
      this.classFile = classFile;
      this.companions = companions;
      this.remarks = List.copyOf(remarks);
      this.warning = warning;
    }

    /** The very array that was given, if nothing changed. */
    public byte[] classFile() {
      return classFile;
    }

    /** New classes that belong beside this one, by internal name. */
    public Map<String, byte[]> companions() {
      return companions;
    }

    public List<Remark> remarks() {
      return remarks;
    }

    /** Why the class could not be read or written, and so is unchanged. */
    public @Nullable String warning() {
      return warning;
    }
  }

  private final Options options;
  private final Predicate<Remark.Place> wanted;
  private final Consumer<String> dump;

  public Optimizer(Options options) {
    this(options, loop -> true, text -> {});
  }

  /**
   * Creates an optimizer.
   *
   * @param wanted the loops to try among those that the options select, such as a profile's hot
   *     ones
   * @param dump given the IR after each stage, for the methods that the {@code dump} option names
   */
  public Optimizer(Options options, Predicate<Remark.Place> wanted, Consumer<String> dump) {
    this.options = options;
    this.wanted = wanted;
    this.dump = dump;
  }

  /** Never throws for a corrupt or too new class: see {@link Result#warning}. */
  public Result optimize(byte[] classFile) {
    try {
      return Marker.isOn(classFile)
          ? new Result(classFile, Map.of(), List.of(), null)
          : rewrite(classFile);
    } catch (RuntimeException e) {
      return new Result(classFile, Map.of(), List.of(), "cannot rewrite the class: " + e);
    }
  }

  private Result rewrite(byte[] original) {
    List<Remark> remarks = new ArrayList<>();
    byte[] bytes =
        InPlace.isRequested(options) ? InPlace.rewrite(original, options, remarks::add) : original;
    ClassRewriter rewriter = new ClassRewriter(bytes, new CostModel(), remarks::add);
    boolean changed = rewriter.run() || bytes != original;
    return new Result(
        changed ? rewriter.toBytes() : original, rewriter.companions(), remarks, null);
  }

  private final class CostModel implements ClassRewriter.Policy {
    @Override
    public boolean selects(Remark.Place loop) {
      return options.selects(loop.className(), loop.method()) && wanted.test(loop);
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
      if (Planner.plan(lifted, new Environment(options, null, null, trace))
          instanceof Plan.Kernel kernel) {
        return kernel;
      }
      throw new Declined(Cause.TOO_SMALL, "the loop's constant bounds are small", loop.line());
    }
  }
}
