package dev.loopopt.bytecode.inplace;

import dev.loopopt.bytecode.emit.Erasure;
import dev.loopopt.bytecode.emit.InlineEmitter;
import dev.loopopt.bytecode.flow.Block;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.bytecode.lift.EntryValues;
import dev.loopopt.bytecode.site.Sites;
import dev.loopopt.ir.Callee;
import dev.loopopt.ir.Routine;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * Puts a transformed loop on the way into the original one, which then finishes the job.
 *
 * <p>The routine is first emitted as a skeleton, with a {@code nop} for each iteration. Between
 * iterations the method's own locals are as at the loop's header, so the skeleton's frames are the
 * header's with the new locals added.
 */
final class Splice implements InlineEmitter.Host {
  /** Room on the operand stack for the skeleton's expressions. */
  private static final int SKELETON_STACK = 64;

  final LiftedLoop lifted;
  final NewCode out;
  private final MethodNode method;
  private final NaturalLoop loop;
  private final MethodNode skeleton =
      new MethodNode(Opcodes.ACC_STATIC, "skeleton", "()V", null, null);
  private final Map<AbstractInsnNode, Iteration> iterations = new HashMap<>();
  private final Map<Block, LabelNode> exits = new LinkedHashMap<>();
  private final List<Integer> argumentSlots;
  private int firstFreeSlot;

  Splice(LiftedLoop lifted) {
    this.lifted = lifted;
    method = lifted.code.flow.method();
    loop = lifted.code.loop;
    out = new NewCode(method);
    argumentSlots = new ArrayList<>(lifted.terms.counters.keySet());
    firstFreeSlot = method.maxLocals;
    for (Term term : lifted.hoisted) {
      argumentSlots.add(firstFreeSlot);
      firstFreeSlot += asmType(term.value().type()).getSize();
    }
  }

  /** Changes the method, unless it throws {@link Declined}. */
  void insert(Routine transformed, ClassNode owner) {
    InlineEmitter.emit(transformed, owner, this, skeleton);
    LabelNode entry = new LabelNode();
    out.mark(entry);
    Frame<BasicValue>[] frames = analyzeSkeleton(owner);
    headerFrame(frames[0]);
    expand(frames);
    JumpInsnNode handBack = new JumpInsnNode(Opcodes.GOTO, entry);
    out.add(handBack, loop.header(), loop.line());
    requireCompilableSize();

    out.commit();
    exits.forEach(this::label);
    handBack.label = Sites.detour(method, loop, entry);
    method.maxLocals = skeleton.maxLocals;
    method.maxStack++;
    for (Frame<BasicValue> frame : frames) {
      method.maxStack = Math.max(method.maxStack, frame == null ? 0 : 2 * frame.getStackSize());
    }
  }

  @Override
  public List<Integer> parameterSlots() {
    return lifted.terms.slots();
  }

  @Override
  public List<Integer> argumentSlots() {
    return argumentSlots;
  }

  @Override
  public int firstFreeSlot() {
    return firstFreeSlot;
  }

  @Override
  public void call(Callee.Opaque callee) {
    skeleton.visitInsn(Opcodes.NOP);
    iterations.put(skeleton.instructions.getLast(), (Iteration) callee);
  }

  int slotOf(Term hoisted) {
    return argumentSlots.get(lifted.terms.counters.size() + lifted.hoisted.indexOf(hoisted));
  }

  /** A label for a block of the original code. */
  LabelNode exitTo(Block block) {
    return exits.computeIfAbsent(block, unused -> new LabelNode());
  }

  Object[] locals(FrameNode original, Frame<BasicValue> temporaries) {
    return Frames.locals(original, method.maxLocals, temporaries);
  }

  /** Gives the next instruction the frame of a point between iterations. */
  void headerFrame(Frame<BasicValue> temporaries) {
    FrameNode header = loop.frame();
    if (header != null) {
      out.frame(Frames.of(locals(header, temporaries), Frames.stack(temporaries)));
    }
  }

  static Type asmType(dev.loopopt.ir.Type type) {
    return Type.getType(Erasure.javaClass(type));
  }

  /** Makes the skeleton a method whose parameters are the slots of the real one. */
  private Frame<BasicValue>[] analyzeSkeleton(ClassNode owner) {
    Type[] types = new Type[method.maxLocals];
    loop.parameters().forEach(local -> types[local.slot()] = local.type());
    StringBuilder descriptor = new StringBuilder("(");
    for (int slot = 0; slot < types.length; ) {
      Type type = types[slot] == null ? Type.INT_TYPE : types[slot];
      descriptor.append(type.getDescriptor());
      slot += type.getSize();
    }
    skeleton.desc = descriptor.append(")V").toString();
    skeleton.visitInsn(Opcodes.RETURN);
    skeleton.maxStack = SKELETON_STACK;
    skeleton.maxLocals = firstFreeSlot;
    for (AbstractInsnNode instruction : skeleton.instructions) {
      skeleton.maxLocals = Math.max(skeleton.maxLocals, EntryValues.writtenSlot(instruction) + 2);
    }
    return LoopCode.analyze(owner.name, skeleton);
  }

  private void expand(Frame<BasicValue>[] frames) {
    AbstractInsnNode[] nodes = skeleton.instructions.toArray();
    Set<LabelNode> targets = new HashSet<>();
    for (AbstractInsnNode node : nodes) {
      if (node instanceof JumpInsnNode jump) {
        targets.add(jump.label);
      }
      skeleton.instructions.remove(node);
    }
    for (int i = 0; i < nodes.length - 1; i++) {
      Iteration iteration = iterations.get(nodes[i]);
      if (frames[i] == null) {
        continue; // What follows a loop without a break.
      }
      if (iteration != null) {
        new IterationCopier(this, iteration, frames[i]).copy();
      } else if (nodes[i] instanceof LabelNode label) {
        out.mark(label);
        if (targets.contains(label)) {
          headerFrame(frames[i]);
        }
      } else {
        out.add(nodes[i], loop.header(), loop.line());
      }
    }
    if (frames[nodes.length - 1] == null) {
      headerFrame(frames[0]);
    }
  }

  private void requireCompilableSize() {
    CodeSizeEvaluator size = new CodeSizeEvaluator(null);
    method.instructions.accept(size);
    int before = size.getMinSize();
    out.instructions().accept(size);
    if (size.getMaxSize() - before > Sites.room(before)) {
      throw new Declined(Cause.LIMIT, "the method would grow too long", loop.line());
    }
  }

  /** Makes a block a jump target. One that was only fallen into needs a frame. */
  private void label(Block block, LabelNode label) {
    AbstractInsnNode first = block.instructions().get(0);
    InsnList marks = new InsnList();
    marks.add(label);
    if (loop.frame() != null && Frames.declared(block) == null) {
      marks.add(Frames.before(first, lifted.code.flow.owner(), method));
    }
    method.instructions.insertBefore(first, marks);
  }
}
