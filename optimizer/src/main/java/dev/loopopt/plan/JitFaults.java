package dev.loopopt.plan;

import dev.loopopt.analysis.Reference;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.transform.Loops;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps from HotSpot a shape on which the vectorizer of JDK 17 crashes the JVM: two reductions that
 * each load the same element, with a store in between. Jamming can make it of an ordinary nest.
 *
 * <pre>for (j) { a[j] = x; s += c[j]; b[j] = y; t += c[j]; }</pre>
 */
final class JitFaults {
  private JitFaults() {}

  /** Declines if any bytecode of the body, or of the routines that it calls, has that shape. */
  static void avoid(Body body, Scope scope) {
    for (Stmt statement : Walk.all(body, Stmt.class)) {
      if (statement instanceof Loop loop && Loops.isInnermost(loop) && sumsTwice(loop, scope)) {
        throw new Declined(Cause.LIMIT, "a schedule that can crash the JIT of JDK 17", loop.line());
      }
      if (statement instanceof Stmt.Call call
          && call.callee() instanceof Routine callee
          && callee.backend() != Routine.Backend.NATIVE) {
        avoid(callee.body(), scope);
      }
    }
  }

  private static boolean sumsTwice(Loop loop, Scope scope) {
    if (loop.carried().size() < 2 || !Walk.writes(loop)) {
      return false;
    }
    List<Reference> summed = new ArrayList<>();
    for (Reference reference : Reference.in(loop, scope)) {
      if (reference.access() instanceof Stmt.Load load
          && loop.body().yields().stream().anyMatch(next -> next.uses(load.result()))) {
        if (summed.stream().anyMatch(reference::isAt)) {
          return true;
        }
        summed.add(reference);
      }
    }
    return false;
  }
}
