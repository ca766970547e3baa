package dev.loopopt.bytecode.aot;

import dev.loopopt.bytecode.emit.ClassFile;
import dev.loopopt.bytecode.emit.SyntheticMethods;
import dev.loopopt.bytecode.emit.Yields;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.bytecode.site.SiteCall;
import dev.loopopt.bytecode.site.Sites;
import java.nio.charset.StandardCharsets;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * The sites that call a class's own kernels, and their removal by an agent that has better ones.
 */
public final class BuildSites {
  /** Starts the name of a site's test, after the common prefix. */
  static final String GATE = "gate";

  private static final String GATE_PREFIX = SyntheticMethods.PREFIX + GATE;

  private record DirectCall(MethodInsnNode gate, MethodInsnNode kernel) implements SiteCall {
    @Override
    public void test(MethodVisitor code, NaturalLoop loop) {
      Sites.pushParameters(code, loop);
      gate.accept(code);
    }

    @Override
    public void call(MethodVisitor code, NaturalLoop loop) {
      Sites.pushParameters(code, loop);
      kernel.accept(code);
    }

    @Override
    public void skipIfIdle(MethodVisitor code, NaturalLoop loop, Label skip) {
      code.visitInsn(Opcodes.DUP);
      Yields.unpack(code, Sites.yields(loop), 0);
      code.visitJumpInsn(Opcodes.IFEQ, skip);
    }
  }

  private BuildSites() {}

  /**
   * The kernel is ready at the first entry, so no back edge consults the site. Guards that fail
   * thus cost once per run of the loop.
   */
  static void insert(
      MethodNode method, NaturalLoop loop, MethodInsnNode gate, MethodInsnNode kernel) {
    Sites.insert(method, loop, new DirectCall(gate, kernel));
  }

  /**
   * Gives the loops their original shape. The kernels stay, unused, so reflection sees no change.
   *
   * @return the same array if the class has no such site
   */
  public static byte[] strip(byte[] bytes) {
    if (!arePresent(bytes)) {
      return bytes;
    }
    ClassFile file = new ClassFile(bytes);
    boolean changed = false;
    for (MethodNode method : file.node().methods) {
      for (AbstractInsnNode node : method.instructions.toArray()) {
        if (node instanceof MethodInsnNode call && isGate(call)) {
          changed |= remove(method, call);
        }
      }
    }
    return changed ? file.toBytes() : bytes;
  }

  /** A quick test that may be wrong when it says yes. */
  private static boolean arePresent(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1).contains(GATE_PREFIX);
  }

  static boolean isGate(MethodInsnNode call) {
    return call.name.startsWith(GATE_PREFIX) && call.name.indexOf('$', GATE_PREFIX.length()) < 0;
  }

  /** Leaves a site that another tool has added to, such as one that measures coverage. */
  private static boolean remove(MethodNode method, MethodInsnNode gate) {
    AbstractInsnNode first = gate;
    for (int i = Type.getArgumentCount(gate.desc); i > 0; i--) {
      first = first.getPrevious();
      if (!(first instanceof VarInsnNode)) {
        return false;
      }
    }
    if (!(gate.getNext() instanceof JumpInsnNode skip) || skip.getOpcode() != Opcodes.IFEQ) {
      return false;
    }
    // The header's frame gives way to the equal one at the site's end.
    AbstractInsnNode node = first;
    while (node.getPrevious() != null && node.getPrevious().getOpcode() < 0) {
      node = node.getPrevious();
    }
    while (node != skip.label) {
      AbstractInsnNode next = node.getNext();
      if (!(node instanceof LabelNode || node instanceof LineNumberNode)) {
        method.instructions.remove(node);
      }
      node = next;
    }
    return true;
  }
}
