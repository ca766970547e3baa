package dev.loopopt.bytecode.site;

import dev.loopopt.bytecode.emit.Yields;
import dev.loopopt.bytecode.flow.Local;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import java.util.ArrayList;
import java.util.List;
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
 * resume: the header's own code
 * </pre>
 *
 * The site thus lies in the header's handler ranges and reuses its frame. The back edges of an
 * innermost loop go to {@code resume}, so only its entries pay for the site.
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
    int size = 40;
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
   * Gives a site to a loop that has no {@link #refusal}. The method needs no new frames or maxima.
   */
  public static void insert(MethodNode method, NaturalLoop loop, SiteCall call) {
    insert(method, loop, call, loop.innermost());
  }

  /** As {@link #insert(MethodNode, NaturalLoop, SiteCall)}, choosing where the back edges go. */
  public static void insert(
      MethodNode method, NaturalLoop loop, SiteCall call, boolean onEntryOnly) {
    MethodNode site = new MethodNode();
    Label resume = new Label();
    call.test(site, loop);
    site.visitJumpInsn(Opcodes.IFEQ, resume);
    call.call(site, loop);
    if (!loop.results().isEmpty()) {
      writeBack(site, loop, call);
    }
    site.visitInsn(Opcodes.POP);
    place(method, loop, site, resume, onEntryOnly);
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
    return place(method, loop, site, new Label(), true);
  }

  private static LabelNode place(
      MethodNode method, NaturalLoop loop, MethodNode site, Label resume, boolean onEntryOnly) {
    site.visitLabel(resume);
    LabelNode resumeNode = (LabelNode) site.instructions.getLast();
    if (loop.line() > 0) {
      site.visitLineNumber(loop.line(), resume);
    }
    frame(site, loop);
    if (onEntryOnly) {
      redirectBackEdges(method, loop, resumeNode);
    }
    method.instructions.insertBefore(loop.header(), site.instructions);
    return resumeNode;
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

  private static void redirectBackEdges(MethodNode method, NaturalLoop loop, LabelNode resume) {
    List<AbstractInsnNode> labels = new ArrayList<>();
    AbstractInsnNode node = loop.header().getPrevious();
    for (; node != null && node.getOpcode() < 0; node = node.getPrevious()) {
      labels.add(node);
    }
    for (NaturalLoop.Edge edge : loop.backEdges()) {
      AbstractInsnNode from = edge.from();
      if (!edge.jumps()) {
        method.instructions.insert(from, new JumpInsnNode(Opcodes.GOTO, resume));
      } else if (from instanceof JumpInsnNode jump) {
        jump.label = resume;
      } else if (from instanceof TableSwitchInsnNode table) {
        table.dflt = labels.contains(table.dflt) ? resume : table.dflt;
        replace(table.labels, labels, resume);
      } else if (from instanceof LookupSwitchInsnNode lookup) {
        lookup.dflt = labels.contains(lookup.dflt) ? resume : lookup.dflt;
        replace(lookup.labels, labels, resume);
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
