package dev.loopopt.agent.compile;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import java.util.ArrayList;
import java.util.List;

/** Finds the parts of a kernel that become machine code. */
public final class NativeRoutines {
  private NativeRoutines() {}

  public static List<Routine> calledBy(Routine kernel) {
    List<Routine> found = new ArrayList<>();
    collect(kernel.body(), found);
    return found;
  }

  private static void collect(Body body, List<Routine> found) {
    for (Stmt statement : body.statements()) {
      if (statement instanceof Stmt.Call call && call.callee() instanceof Routine callee) {
        if (callee.backend() == Routine.Backend.NATIVE) {
          found.add(callee);
        } else {
          collect(callee.body(), found);
        }
      }
      for (Body inner : statement.bodies()) {
        collect(inner, found);
      }
    }
  }
}
