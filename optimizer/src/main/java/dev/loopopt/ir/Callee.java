package dev.loopopt.ir;

/** What a {@link Stmt.Call} calls. */
public sealed interface Callee permits MethodRef, Routine, Callee.Opaque {
  String name();

  /**
   * Original instructions of a loop that is rewritten in place. They may do anything, even leave
   * the loop. No kernel holds any.
   */
  non-sealed interface Opaque extends Callee {}
}
