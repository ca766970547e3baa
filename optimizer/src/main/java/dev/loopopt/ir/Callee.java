package dev.loopopt.ir;

/** What a {@link Stmt.Call} calls. */
public sealed interface Callee permits MethodRef, Routine {
  String name();
}
