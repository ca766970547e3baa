package dev.loopopt.bytecode.site;

import dev.loopopt.bytecode.emit.Yields;
import dev.loopopt.bytecode.flow.Local;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/**
 * Puts a site between a loop header's labels and its first instruction:
 *
 * <pre>
 * header: if (test) { carrier = call(parameters); if (it did something) results = carrier; }
 *         goto resume;
 * latch:  if (repeats) goto header;
 * resume: the header's own code
 * </pre>
 *
 * The site thus lies in the header's handler ranges and reuses its frame. Back edges go to the
 * latch, if there is one, and else to {@code resume}. The loop thus still starts with its own test:
 * HotSpot inverts only such loops, and without that it may not vectorize the loops inside.
 */
public final class Sites {
  /** HotSpot compiles no longer method. */
  private static final int COMPILE_LIMIT = 8000;

  /** Past this, a jump might need the wide form, and with it new frames. */
  private static final int JUMP_LIMIT = Short.MAX_VALUE;

  /** A dup, an index, the load of an element, and a cast and a call to unbox it. */
  private static final int UNPACK_SIZE = 10;

  private Sites() {}

  /** The bytes that sites may add to a method whose code has this length. */
  public static int room(int codeLength) {
    // Each switch may also gain three bytes of padding, hence the margin.
    int limit = codeLength < COMPILE_LIMIT ? COMPILE_LIMIT : JUMP_LIMIT;
    return limit - limit / 50 - codeLength;
  }

  /** At least the bytes that a site adds. */
  public static int size(NaturalLoop loop) {
    int size = 55;
    for (Local parameter : loop.parameters()) {
      // A site in a rewritten class pushes them for its gate too.
      size += 2 * accessSize(parameter);
    }
    for (Local result : loop.results()) {
      size += UNPACK_SIZE + accessSize(result);
    }
    return size;
  }

  private static int accessSize(Local local) {
    return local.slot() < 256 ? 2 : 4;
  }

  /** Why the loop can have no site, or null if it can. */
  public static @Nullable String refusal(NaturalLoop loop) {
    if (loop.refusal() == null && loop.header().getOpcode() == Opcodes.NEW) {
      // Frames name a new object by the label that the site would take over.
      return "an allocation at the loop's header";
    }
    return loop.refusal();
  }

  /** What a kernel yields, erased: whether it ran, then the loop's results. */
  public static List<Type> yields(NaturalLoop loop) {
    List<Type> types = new ArrayList<>();
    types.add(Prim.BOOL);
    for (Local result : loop.results()) {
      types.add(
          switch (result.type().getSort()) {
            case org.objectweb.asm.Type.INT -> Prim.INT;
            case org.objectweb.asm.Type.LONG -> Prim.LONG;
            case org.objectweb.asm.Type.FLOAT -> Prim.FLOAT;
            case org.objectweb.asm.Type.DOUBLE -> Prim.DOUBLE;
            default -> Type.Instance.OBJECT;
          });
    }
    return types;
  }

  public static void pushParameters(MethodVisitor code, NaturalLoop loop) {
    for (Local parameter : loop.parameters()) {
      code.visitVarInsn(parameter.type().getOpcode(Opcodes.ILOAD), parameter.slot());
    }
  }

  /**
   * Gives a loop that has no {@link #refusal} a site at its entry. The method needs no new frames
   * or maxima.
   */
  public static void insert(MethodNode method, NaturalLoop loop, SiteCall call) {
    insert(method, loop, call, null);
  }

  /**
   * As {@link #insert(MethodNode, NaturalLoop, SiteCall)}.
   *
   * @param repeats pushes whether the next iteration consults the site too
   */
  public static void insert(
      MethodNode method,
      NaturalLoop loop,
      SiteCall call,
      @Nullable Consumer<MethodVisitor> repeats) {
    MethodNode site = new MethodNode();
    Label header = new Label();
    Label resume = new Label();
    site.visitLabel(header);
    call.test(site, loop);
    site.visitJumpInsn(Opcodes.IFEQ, resume);
    call.call(site, loop);
    if (!loop.results().isEmpty()) {
      writeBack(site, loop, call);
    }
    site.visitInsn(Opcodes.POP);
    LabelNode latch = null;
    if (repeats != null) {
      site.visitJumpInsn(Opcodes.GOTO, resume);
      latch = mark(site, new Label(), loop);
      repeats.accept(site);
      site.visitJumpInsn(Opcodes.IFNE, header);
    }
    LabelNode end = mark(site, resume, loop);
    place(method, loop, site, latch != null ? latch : end);

    int stack = 2;
    for (Local parameter : loop.parameters()) {
      stack += parameter.type().getSize();
    }
    method.maxStack = Math.max(method.maxStack, Math.max(stack, 4));
  }

  /** Sends the loop's entries to {@code away}, and returns where to come back to the loop. */
  public static LabelNode detour(MethodNode method, NaturalLoop loop, LabelNode away) {
    MethodNode site = new MethodNode();
    site.instructions.add(new JumpInsnNode(Opcodes.GOTO, away));
    LabelNode resume = mark(site, new Label(), loop);
    place(method, loop, site, resume);
    return resume;
  }

  /** Adds a target for jumps that has the header's line and frame. */
  private static LabelNode mark(MethodNode site, Label label, NaturalLoop loop) {
    site.visitLabel(label);
    LabelNode node = (LabelNode) site.instructions.getLast();
    if (loop.line() > 0) {
      site.visitLineNumber(loop.line(), label);
    }
    frame(site, loop);
    return node;
  }

  private static void place(MethodNode method, NaturalLoop loop, MethodNode site, LabelNode back) {
    redirectBackEdges(method, loop, back);
    method.instructions.insertBefore(loop.header(), site.instructions);
  }

  private static void writeBack(MethodNode site, NaturalLoop loop, SiteCall call) {
    Label skip = new Label();
    call.skipIfIdle(site, loop, skip);
    List<Type> yields = yields(loop);
    int position = 1;
    for (Local result : loop.results()) {
      site.visitInsn(Opcodes.DUP);
      Yields.unpack(site, yields, position);
      if (yields.get(position++).isReference()) {
        site.visitTypeInsn(Opcodes.CHECKCAST, result.type().getInternalName());
      }
      site.visitVarInsn(result.type().getOpcode(Opcodes.ISTORE), result.slot());
    }
    site.visitLabel(skip);
    frame(site, loop, org.objectweb.asm.Type.getInternalName(Yields.carrier(yields)));
  }

  private static void frame(MethodNode site, NaturalLoop loop, Object... stack) {
    FrameNode header = loop.frame();
    if (header != null) {
      site.instructions.add(
          new FrameNode(
              Opcodes.F_NEW, header.local.size(), header.local.toArray(), stack.length, stack));
    }
  }

  private static void redirectBackEdges(MethodNode method, NaturalLoop loop, LabelNode back) {
    List<AbstractInsnNode> labels = new ArrayList<>();
    AbstractInsnNode node = loop.header().getPrevious();
    for (; node != null && node.getOpcode() < 0; node = node.getPrevious()) {
      labels.add(node);
    }
    for (NaturalLoop.Edge edge : loop.backEdges()) {
      AbstractInsnNode from = edge.from();
      if (!edge.jumps()) {
        method.instructions.insert(from, new JumpInsnNode(Opcodes.GOTO, back));
      } else if (from instanceof JumpInsnNode jump) {
        jump.label = back;
      } else if (from instanceof TableSwitchInsnNode table) {
        table.dflt = labels.contains(table.dflt) ? back : table.dflt;
        replace(table.labels, labels, back);
      } else if (from instanceof LookupSwitchInsnNode lookup) {
        lookup.dflt = labels.contains(lookup.dflt) ? back : lookup.dflt;
        replace(lookup.labels, labels, back);
      }
    }
  }

  private static void replace(
      List<LabelNode> targets, List<AbstractInsnNode> old, LabelNode fresh) {
    for (int i = 0; i < targets.size(); i++) {
      if (old.contains(targets.get(i))) {
        targets.set(i, fresh);
      }
    }
  }
}
