package dev.loopopt.ir;

import java.util.List;

/**
 * An IR function: a lifted loop, a kernel, or a part outlined from one. It returns its yields.
 *
 * @param exactSubscripts whether guards show that no subscript made of parameters and loop indices
 *     wraps, so that machine code may compute it in 64 bits
 */
public record Routine(
    String name, Backend backend, List<Var> params, Body body, boolean exactSubscripts)
    implements Callee {
  /** Who compiles a routine, and who runs it. */
  public enum Backend {
    BYTECODE,
    /**
     * Takes primitives and one-dimensional numeric arrays, yields at most one primitive, and holds
     * no check, call, field access or reference operation.
     */
    NATIVE,
    /**
     * Bytecode that several threads run at once, and that yields nothing. A call's first argument
     * is the most threads to use. In its place the calling thread receives 0, and each other thread
     * a higher number. The caller may be the only one.
     */
    TEAM
  }

  public Routine {
    params = List.copyOf(params);
  }

  public Routine(String name, Backend backend, List<Var> params, Body body) {
    this(name, backend, params, body, false);
  }

  public Routine with(Body other) {
    return with(params, other);
  }

  public Routine with(List<Var> otherParams, Body other) {
    return new Routine(name, backend, otherParams, other, exactSubscripts);
  }

  public Routine withExactSubscripts() {
    return new Routine(name, backend, params, body, true);
  }

  /** Whether a healthy run may go on in the original code, whose inner loops then need sites. */
  public boolean hasColdPath() {
    for (Stmt.Check check : Walk.all(body, Stmt.Check.class)) {
      if (check.reason() == Stmt.Check.Reason.UNSUPPORTED) {
        return true;
      }
    }
    return false;
  }
}
