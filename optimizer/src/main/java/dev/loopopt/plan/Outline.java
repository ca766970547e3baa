package dev.loopopt.plan;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Moves code into a routine of its own, and back. */
final class Outline {
  /** A loop with more inputs stays where it is; the JVM allows 255 slots. */
  private static final int MAX_INPUTS = 64;

  private Outline() {}

  /** A call with the body's meaning. Rows and lengths that do not change in it are passed in. */
  static Stmt.Call of(Body body, String name, Routine.Backend backend) {
    return of(body, inputs(body), name, backend);
  }

  /** A call in which up to {@code members} threads run the body, each as another {@code member}. */
  static Stmt.Call team(Body body, Var member, Expr members) {
    List<Expr> inputs = inputs(body);
    inputs.remove(member);
    inputs.add(0, member);
    Stmt.Call call = of(body, inputs, "members", Routine.Backend.TEAM);
    return (Stmt.Call) new Cloner().bind(member, members).copy(call);
  }

  private static Stmt.Call of(Body body, List<Expr> inputs, String name, Routine.Backend backend) {
    List<Var> params = Builder.varsLike(inputs);
    Routine routine =
        new Routine(name, backend, params, new Cloner().bind(inputs, params).body(body));
    return new Stmt.Call(Builder.varsLike(body.yields()), routine, inputs, 0);
  }

  static Body inline(Stmt.Call call, Routine routine) {
    return new Cloner().bind(routine.params(), call.args()).body(routine.body());
  }

  /**
   * Gives each inner loop, and each native call, a small method. HotSpot compiles those after a few
   * calls, long before it would replace the frame of a whole nest.
   */
  static Body smallMethods(Body body, boolean nested) {
    return new Cloner() {
      @Override
      public void statement(Stmt source, Builder out) {
        if (source instanceof Loop loop) {
          Body done = Body.of(loop.with(smallMethods(loop.body(), true)));
          Stmt call =
              nested && isWorthAMethod(loop) ? of(done, "loop", Routine.Backend.BYTECODE) : null;
          bind(loop.results(), plainCopy(call == null ? done : Body.of(call), out));
        } else if (nested && source instanceof Stmt.Call call && call.callee() instanceof Routine) {
          bind(
              call.results(),
              plainCopy(Body.of(of(Body.of(call), "call", Routine.Backend.BYTECODE)), out));
        } else {
          super.statement(source, out);
        }
      }

      private List<Expr> plainCopy(Body done, Builder out) {
        Cloner plain = new Cloner();
        Walk.free(done).forEach(variable -> plain.bind(variable, expr(variable)));
        return plain.inline(done, out);
      }
    }.body(body);
  }

  private static boolean isWorthAMethod(Loop loop) {
    boolean fixed =
        loop.isCounted()
            && loop.counted().from() instanceof Const
            && loop.counted().to() instanceof Const;
    return !fixed && inputs(Body.of(loop)).size() <= MAX_INPUTS;
  }

  private static List<Expr> inputs(Body body) {
    Set<Var> free = Walk.free(body);
    Set<Expr> inputs = new LinkedHashSet<>();
    Set<Expr> seen = new LinkedHashSet<>();
    for (Expr root : Walk.roots(body)) {
      collect(root, free, seen, inputs);
    }
    return new ArrayList<>(inputs);
  }

  private static void collect(Expr value, Set<Var> free, Set<Expr> seen, Set<Expr> inputs) {
    boolean whole = value instanceof Var || (value instanceof Apply apply && apply.needsJvm());
    if (whole && free.containsAll(value.vars())) {
      inputs.add(value);
    } else if (seen.add(value)) {
      for (Expr arg : value.args()) {
        collect(arg, free, seen, inputs);
      }
    }
  }
}
