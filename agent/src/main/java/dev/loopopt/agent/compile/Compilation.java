package dev.loopopt.agent.compile;

import dev.loopopt.agent.log.Journal;
import dev.loopopt.agent.log.Outcome;
import dev.loopopt.agent.site.Compiled;
import dev.loopopt.agent.site.Progress;
import dev.loopopt.bytecode.emit.KernelLoader;
import dev.loopopt.bytecode.flow.Local;
import dev.loopopt.bytecode.lift.EntryValues;
import dev.loopopt.bytecode.lift.Lifter;
import dev.loopopt.bytecode.lift.program.ClassSource;
import dev.loopopt.bytecode.lift.program.LiveProgram;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Members;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.text.Printer;
import dev.loopopt.options.Options;
import dev.loopopt.options.Pass;
import dev.loopopt.plan.Environment;
import dev.loopopt.plan.Plan;
import dev.loopopt.plan.Planner;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.remark.Remark;
import dev.loopopt.support.Team;
import dev.loopopt.vector.NativeBackend;
import java.lang.invoke.MethodHandle;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lifts, plans and loads one loop. */
record Compilation(
    Options options, Remark.Place place, Outcome outcome, Members members, NativeCode nativeCode) {
  Compiled run(HostLoop host, ClassSource classes, List<@Nullable Object> arguments) {
    LiveProgram program = new LiveProgram(host.host(), arguments, classes, members);
    Routine lifted = Lifter.lift(host.flow(), host.loop(), program);
    dump("lift", lifted);
    NativeBackend backend = nativeCode.backend();
    Environment environment =
        new Environment(
            options,
            backend == null ? null : backend.target(),
            new Environment.Live(
                arguments, members, options.profile() == null ? null : outcome::behaved),
            this::dump);
    List<Integer> slots = host.loop().parameters().stream().map(Local::slot).toList();
    Plan plan =
        Planner.plan(lifted, EntryValues.of(lifted, slots, host.flow(), host.loop()), environment);
    Progress progress =
        new Progress(
            host.counters(),
            depth(lifted.body()) > 1,
            host.loop().innermost(),
            iterator(arguments));
    MethodHandle gate = KernelLoader.load(plan.gate(), members, null);
    if (plan instanceof Plan.Wait waiting) {
      Declined why = new Declined(Cause.TOO_SMALL, "too few iterations so far", 0);
      return new Compiled(
          gate, null, Remark.missed(place, why), progress, 1, waiting.coversInnerLoops());
    }
    Plan.Kernel kernel = (Plan.Kernel) plan;
    NativeBackend guided = backend == null ? null : backend.guidedBy(kernel.behaviour());
    List<Routine> machineCode = NativeRoutines.calledBy(kernel.routine());
    String backendName = Remark.BYTECODE;
    if (guided != null && !machineCode.isEmpty()) {
      backendName = guided.target().name();
      for (int i = 0; dumps() && i < machineCode.size(); i++) {
        show(
            "machine code of " + machineCode.get(i).name(), guided.disassemble(machineCode.get(i)));
      }
    }
    Remark remark =
        Remark.applied(place, Remark.KERNEL, kernel.passes(), backendName, kernel.guards());
    if (kernel.passes().contains(Pass.PARALLELIZE.label())) {
      Team.hire(options.usableThreads());
    }
    MethodHandle handle = KernelLoader.load(kernel.routine(), members, guided);
    return new Compiled(gate, handle, remark, progress, kernel.gain(), false);
  }

  private boolean dumps() {
    return options.dump().matches(place.className(), place.method());
  }

  private void dump(String stage, Routine routine) {
    if (dumps()) {
      show("after " + stage, Printer.print(routine));
    }
  }

  private void show(String title, String text) {
    Journal.print(place + " " + title + "\n" + text);
  }

  private static int iterator(List<@Nullable Object> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i) instanceof Iterator) {
        return i;
      }
    }
    return -1;
  }

  private static int depth(Body body) {
    int deepest = 0;
    for (Stmt statement : body.statements()) {
      for (Body inner : statement.bodies()) {
        deepest = Math.max(deepest, depth(inner) + (statement instanceof Loop ? 1 : 0));
      }
    }
    return deepest;
  }
}
