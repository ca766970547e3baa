package dev.loopopt.bytecode.lift.structure;

import dev.loopopt.ir.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.analysis.Frame;

/** What the instructions of one method mean, other than jumps, switches, returns and throws. */
public interface Semantics {
  /**
   * Applies an instruction to the frame, and adds its statements to the {@link Graph}.
   *
   * @throws DeadEnd if the path cannot go on
   */
  void execute(AbstractInsnNode instruction, Frame<Operand> frame);

  /** The IR type of a type that the method names. */
  Type type(org.objectweb.asm.Type type);
}
