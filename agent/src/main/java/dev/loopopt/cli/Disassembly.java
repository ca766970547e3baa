package dev.loopopt.cli;

import dev.loopopt.agent.compile.NativeRoutines;
import dev.loopopt.bytecode.aot.ClassRewriter;
import dev.loopopt.ir.Routine;
import dev.loopopt.options.Options;
import dev.loopopt.plan.Environment;
import dev.loopopt.plan.Plan;
import dev.loopopt.plan.Planner;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.remark.Remark;
import dev.loopopt.vector.NativeBackend;
import dev.loopopt.vector.Target;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/** Prints the machine code that the dumped loops get when they are planned for this processor. */
final class Disassembly implements ClassRewriter.Policy {
  private final Options options;
  private final PrintWriter out;
  private final @Nullable NativeBackend backend = NativeBackend.find().orElse(null);

  Disassembly(Options options, PrintWriter out) {
    this.options = options;
    this.out = out;
  }

  void print(byte[] classFile) {
    if (backend == null) {
      out.println("// machine code needs JDK 22 or later, and an x86-64 processor with AVX2");
    } else {
      new ClassRewriter(classFile, this, remark -> {}).run();
    }
  }

  @Override
  public boolean selects(Remark.Place loop) {
    return options.dump().matches(loop.className(), loop.method());
  }

  /** Returns the bytecode plan, which tells the rewriter whether to try the inner loops too. */
  @Override
  public Plan.Kernel plan(Routine lifted, Remark.Place loop) {
    if (backend != null) {
      try {
        Target target = backend.target();
        for (Routine routine : NativeRoutines.calledBy(kernel(lifted, target).routine())) {
          out.println("// " + loop + " " + target.name() + " code of " + routine.name());
          out.println(backend.disassemble(routine));
        }
      } catch (Declined why) {
        out.println("// " + loop + " gets no machine code: " + why.getMessage());
      }
    }
    return kernel(lifted, null);
  }

  private Plan.Kernel kernel(Routine lifted, @Nullable Target target) {
    Environment environment = new Environment(options, target, null, (stage, routine) -> {});
    if (Planner.plan(lifted, environment) instanceof Plan.Kernel kernel) {
      return kernel;
    }
    throw new Declined(Cause.TOO_SMALL, "the loop is too small", 0);
  }
}
