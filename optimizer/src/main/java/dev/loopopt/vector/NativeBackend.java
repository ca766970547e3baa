package dev.loopopt.vector;

import dev.loopopt.ir.Routine;
import java.lang.invoke.MethodHandle;

/** A compiler to machine code for the running processor. */
public interface NativeBackend {
  Target target();

  /**
   * Compiles a {@link Routine.Backend#NATIVE} routine. The handle has the routine's own Java types,
   * and the code lives as long as the handle does.
   */
  MethodHandle compile(Routine routine);

  /** The routine's machine code as text. */
  String disassemble(Routine routine);
}
