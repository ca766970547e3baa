package dev.loopopt.bytecode.inplace;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Instructions for the end of a method. Each stands for an original one, and gets its line, its
 * exception handlers and the names of its locals.
 */
final class NewCode {
  private record Piece(LabelNode start, int origin) {}

  private final MethodNode method;
  private final InsnList code = new InsnList();
  private final List<Piece> pieces = new ArrayList<>();
  private final LabelNode end = new LabelNode();
  private @Nullable FrameNode frame;
  private int line;

  NewCode(MethodNode method) {
    this.method = method;
  }

  void mark(LabelNode label) {
    code.add(label);
  }

  /** Gives the next instruction a frame, in place of any that flows into this one. */
  void frame(FrameNode next) {
    frame = next;
  }

  void add(AbstractInsnNode instruction, AbstractInsnNode origin, int originLine) {
    LabelNode start = new LabelNode();
    code.add(start);
    pieces.add(new Piece(start, method.instructions.indexOf(origin)));
    if (originLine != line) {
      line = originLine;
      code.add(new LineNumberNode(line, start));
    }
    if (frame != null) {
      code.add(frame);
      frame = null;
    }
    code.add(instruction);
  }

  InsnList instructions() {
    return code;
  }

  /** Appends the code to the method, which must not have changed since the first instruction. */
  void commit() {
    List<TryCatchBlockNode> handlers = new ArrayList<>();
    for (TryCatchBlockNode range : method.tryCatchBlocks) {
      handlers.add(range);
      forEachCopy(
          range.start,
          range.end,
          (from, to) -> handlers.add(new TryCatchBlockNode(from, to, range.handler, range.type)));
    }
    method.tryCatchBlocks = handlers;
    List<LocalVariableNode> names = method.localVariables;
    for (LocalVariableNode v : names == null ? List.<LocalVariableNode>of() : List.copyOf(names)) {
      forEachCopy(
          v.start,
          v.end,
          (from, to) ->
              method.localVariables.add(
                  new LocalVariableNode(v.name, v.desc, v.signature, from, to, v.index)));
    }
    code.add(end);
    method.instructions.add(code);
  }

  /** Visits each run of instructions whose originals lie between two labels. */
  private void forEachCopy(LabelNode from, LabelNode to, BiConsumer<LabelNode, LabelNode> action) {
    int first = method.instructions.indexOf(from);
    int last = method.instructions.indexOf(to);
    LabelNode open = null;
    for (Piece piece : pieces) {
      boolean inside = first < piece.origin && piece.origin < last;
      if (inside && open == null) {
        open = piece.start;
      } else if (!inside && open != null) {
        action.accept(open, piece.start);
        open = null;
      }
    }
    if (open != null) {
      action.accept(open, end);
    }
  }
}
