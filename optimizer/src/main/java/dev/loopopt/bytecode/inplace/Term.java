package dev.loopopt.bytecode.inplace;

import dev.loopopt.ir.Expr;
import java.util.List;
import org.objectweb.asm.tree.AbstractInsnNode;

/** Instructions of one block that only compute {@code value}. The last one leaves or tests it. */
record Term(Expr value, List<AbstractInsnNode> instructions) {
  AbstractInsnNode last() {
    return instructions.get(instructions.size() - 1);
  }
}
