package dev.loopopt.bytecode.lift;

import dev.loopopt.bytecode.flow.Local;
import dev.loopopt.bytecode.flow.MethodFlow;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.bytecode.lift.program.Linker;
import dev.loopopt.bytecode.lift.program.Program;
import dev.loopopt.bytecode.lift.structure.Explorer;
import dev.loopopt.bytecode.lift.structure.Graph;
import dev.loopopt.bytecode.lift.structure.Operand;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Var;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.tree.analysis.Frame;

/** Lifts one loop, with the loops inside it and the methods that it calls. */
public final class Lifter {
  private Lifter() {}

  /**
   * Lifts a loop of a method of the program's host. The routine takes the loop's parameters and
   * yields its results. Its body is one loop with no range and no break: every way out is a check.
   *
   * @throws Declined if the loop can have no site, no path through it can run in a kernel, or it is
   *     too large
   */
  public static Routine lift(MethodFlow flow, NaturalLoop loop, Program program) {
    if (loop.refusal() != null) {
      throw new Declined(Cause.CONTROL_FLOW, loop.refusal(), loop.line());
    }
    List<Var> params = new ArrayList<>();
    Linker linker = new Linker(program);
    for (Local local : loop.parameters()) {
      params.add(new Var(linker.type(program.host(), local.type()), local.name()));
    }
    Graph graph = new Graph();
    Calls calls = new Calls(graph, program, linker, new Samples(graph, params, program.live()));
    Explorer explorer = calls.explorer(program.host(), flow);
    Frame<Operand> frame = explorer.emptyFrame();
    for (int i = 0; i < params.size(); i++) {
      frame.setLocal(loop.parameters().get(i).slot(), Operand.of(params.get(i)));
    }
    Body body = Body.of(explorer.lift(loop, frame));
    String name = flow.method().name.replace("<", "").replace(">", "");
    return new Routine(name, Routine.Backend.BYTECODE, params, body);
  }
}
