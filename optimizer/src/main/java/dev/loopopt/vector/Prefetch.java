package dev.loopopt.vector;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Callee;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import dev.loopopt.transform.Loops;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Asks for each stream's memory well before an innermost loop of machine code reaches it.
 *
 * <pre>{@code v = a[i];  ->  prefetch(a, i + 256); v = a[i];}</pre>
 */
public final class Prefetch extends Cloner {
  /** About what a core reads while one request to memory is answered. */
  private static final int DISTANCE_BYTES = 1024;

  private static final int LINE_BYTES = 64;

  /** Less than this is found in the caches. */
  private static final double LEAST_BYTES = 24 << 20;

  private final boolean inNative;

  private Prefetch(boolean inNative) {
    this.inNative = inNative;
  }

  /** Whether a single loop of this many iterations reads from main memory. */
  public static boolean pays(Body loop, double trips) {
    return trips
            * Walk.all(loop, Stmt.Load.class).stream()
                .mapToInt(load -> load.type().lane().bytes())
                .sum()
        >= LEAST_BYTES;
  }

  /** Rewrites the native routines that the body calls. */
  public static Body run(Body body) {
    return new Prefetch(false).body(body);
  }

  @Override
  public void statement(Stmt source, Builder out) {
    if (source instanceof Stmt.Call call && call.callee() instanceof Routine routine) {
      Body body = new Prefetch(routine.backend() == Routine.Backend.NATIVE).body(routine.body());
      super.statement(
          new Stmt.Call(call.results(), routine.with(body), call.args(), call.line()), out);
    } else if (inNative
        && source instanceof Loop loop
        && loop.isCounted()
        && Loops.isInnermost(loop)) {
      super.statement(loop.with(withRequests(loop)), out);
    } else {
      super.statement(source, out);
    }
  }

  private static Body withRequests(Loop loop) {
    Builder out = new Builder();
    Set<Expr> streams = new HashSet<>();
    for (Stmt statement : loop.body().statements()) {
      if (statement instanceof Stmt.Load load && load.index().type() == Prim.INT) {
        Polynomial stride = Polynomial.of(load.index()).coefficient(loop.index());
        if (stride.isConstant() && !stride.is(0) && streams.add(load.array())) {
          int size = load.type().lane().bytes();
          long bytesPerIteration =
              Math.min(Math.abs(stride.constant()) * loop.counted().step() * size, DISTANCE_BYTES);
          for (int line = 0; line < bytesPerIteration; line += LINE_BYTES) {
            Expr ahead =
                Exprs.add(
                    load.index(),
                    (long) Long.signum(stride.constant()) * ((DISTANCE_BYTES + line) / size));
            out.add(
                new Stmt.Call(
                    List.of(), new Callee.Prefetch(), List.of(load.array(), ahead), load.line()));
          }
        }
      }
      out.add(statement);
    }
    return out.build(loop.body().yields());
  }
}
