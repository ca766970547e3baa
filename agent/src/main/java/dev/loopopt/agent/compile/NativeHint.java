package dev.loopopt.agent.compile;

import dev.loopopt.bytecode.lift.Lifter;
import dev.loopopt.bytecode.lift.program.ClassSource;
import dev.loopopt.bytecode.lift.program.LiveProgram;
import dev.loopopt.ir.Members;
import dev.loopopt.options.Options;
import dev.loopopt.plan.Environment;
import dev.loopopt.plan.Plan;
import dev.loopopt.plan.Planner;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.vector.Target;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds out whether a loop was missed only because the JVM has not granted native access. */
record NativeHint(Options options, Target target, Members members) {
  /** A refusal that names the grant, if the loop would get a kernel with it; else {@code why}. */
  Declined refine(
      Declined why, HostLoop host, ClassSource classes, List<@Nullable Object> arguments) {
    try {
      LiveProgram program = new LiveProgram(host.host(), arguments, classes, members);
      Environment.Live live = new Environment.Live(arguments, members);
      Plan plan =
          Planner.plan(
              Lifter.lift(host.flow(), host.loop(), program),
              new Environment(options, target, live, (stage, routine) -> {}));
      if (plan instanceof Plan.Kernel kernel) {
        String gain = String.format(Locale.ROOT, "%.1fx", kernel.gain());
        return new Declined(
            Cause.NATIVE_ACCESS, "only machine code gains here, an estimated " + gain, 0);
      }
      return why;
    } catch (Declined alsoAsMachineCode) {
      return why;
    }
  }
}
