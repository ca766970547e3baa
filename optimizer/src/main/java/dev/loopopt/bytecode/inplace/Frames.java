package dev.loopopt.bytecode.inplace;

import dev.loopopt.bytecode.flow.Block;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** Derives stack map frames from the method's own, so that no class is loaded. */
final class Frames {
  private Frames() {}

  /**
   * An original frame's locals, followed from {@code firstNew} by the primitives in {@code news}.
   */
  static Object[] locals(FrameNode original, int firstNew, Frame<BasicValue> news) {
    List<Object> locals = new ArrayList<>(original.local);
    int slot = 0;
    for (Object entry : locals) {
      slot += size(entry);
    }
    while (slot < news.getLocals()) {
      Object entry = slot < firstNew ? Opcodes.TOP : entry(news.getLocal(slot));
      locals.add(entry);
      slot += size(entry);
    }
    while (!locals.isEmpty() && locals.get(locals.size() - 1).equals(Opcodes.TOP)) {
      locals.remove(locals.size() - 1);
    }
    return locals.toArray();
  }

  /** An operand stack that holds only primitives. */
  static Object[] stack(Frame<BasicValue> frame) {
    Object[] stack = new Object[frame.getStackSize()];
    for (int i = 0; i < stack.length; i++) {
      stack[i] = entry(frame.getStack(i));
    }
    return stack;
  }

  /** The frame that the method declares for a block, if any. */
  static @Nullable FrameNode declared(Block block) {
    List<FrameNode> frames = marks(block.instructions().get(0), FrameNode.class);
    return frames.isEmpty() ? null : frames.get(0);
  }

  /** The labels or frames at an instruction's offset. */
  static <T> List<T> marks(AbstractInsnNode instruction, Class<T> kind) {
    List<T> marks = new ArrayList<>();
    AbstractInsnNode node = instruction.getPrevious();
    for (; node != null && node.getOpcode() < 0; node = node.getPrevious()) {
      if (kind.isInstance(node)) {
        marks.add(kind.cast(node));
      }
    }
    return marks;
  }

  static FrameNode of(Object[] locals, Object[] stack) {
    return new FrameNode(Opcodes.F_NEW, locals.length, locals, stack.length, stack);
  }

  /** The frame of an instruction with an empty stack that control falls to from another frame. */
  static FrameNode before(AbstractInsnNode instruction, String owner, MethodNode method) {
    AbstractInsnNode node = instruction;
    while (!(node instanceof FrameNode)) {
      node = node.getPrevious();
    }
    AnalyzerAdapter state =
        new AnalyzerAdapter(owner, method.access, method.name, method.desc, null);
    for (; node != instruction; node = node.getNext()) {
      node.accept(state);
    }
    return of(locals(state).toArray(), new Object[0]);
  }

  /** The locals of the frame at a method's start. */
  static List<Object> atEntry(String owner, MethodNode method) {
    return locals(new AnalyzerAdapter(owner, method.access, method.name, method.desc, null));
  }

  private static List<Object> locals(AnalyzerAdapter state) {
    List<Object> locals = new ArrayList<>();
    for (int slot = 0; slot < state.locals.size(); slot += size(state.locals.get(slot))) {
      locals.add(state.locals.get(slot));
    }
    return locals;
  }

  static int size(Object entry) {
    return entry.equals(Opcodes.LONG) || entry.equals(Opcodes.DOUBLE) ? 2 : 1;
  }

  private static Object entry(BasicValue value) {
    if (value.equals(BasicValue.INT_VALUE)) {
      return Opcodes.INTEGER;
    } else if (value.equals(BasicValue.LONG_VALUE)) {
      return Opcodes.LONG;
    } else if (value.equals(BasicValue.FLOAT_VALUE)) {
      return Opcodes.FLOAT;
    }
    return value.equals(BasicValue.DOUBLE_VALUE) ? Opcodes.DOUBLE : Opcodes.TOP;
  }
}
