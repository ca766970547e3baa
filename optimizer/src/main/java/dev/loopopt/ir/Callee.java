package dev.loopopt.ir;

/** What a {@link Stmt.Call} calls. */
public sealed interface Callee permits MethodRef, Routine, Callee.Opaque, Callee.Prefetch {
  String name();

  /**
   * Original instructions of a loop that is rewritten in place. They may do anything, even leave
   * the loop. No kernel holds any.
   */
  non-sealed interface Opaque extends Callee {}

  /**
   * In machine code, asks for an array's element at any index, in bounds or not. It has no effect.
   */
  record Prefetch() implements Callee {
    @Override
    public String name() {
      return "prefetch";
    }
  }
}
