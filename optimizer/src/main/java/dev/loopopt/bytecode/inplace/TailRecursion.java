package dev.loopopt.bytecode.inplace;

import dev.loopopt.bytecode.emit.ClassFile;
import dev.loopopt.bytecode.emit.SyntheticMethods;
import dev.loopopt.bytecode.flow.FlowGraph;
import dev.loopopt.options.Options;
import dev.loopopt.options.Pass;
import dev.loopopt.remark.Remark;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Turns a method's last call to itself into a jump. The loop then gets a site like any other.
 *
 * <pre>
 * int f(int n, int r) { return n == 0 ? r : f(n - 1, r * n); }
 * int f(int n, int r) {
 *   for (int left = 4096; left &gt; 0; left--) { if (n == 0) return r; r *= n; n--; }
 *   return f(n, r);
 * }
 * </pre>
 *
 * One call in 4,096 stays, so endless recursion still overflows the stack. A stack trace would lack
 * the other frames, so a method that could throw or call another changes only when forced.
 */
public final class TailRecursion {
  private static final int JUMPS_PER_CALL = 4096;

  private final ClassNode owner;
  private final MethodNode method;
  private final List<Type> params = new ArrayList<>();
  private final int counter;
  private final LabelNode head = new LabelNode();

  private TailRecursion(ClassNode owner, MethodNode method) {
    this.owner = owner;
    this.method = method;
    this.counter = method.maxLocals;
    if ((method.access & Opcodes.ACC_STATIC) == 0) {
      params.add(Type.getObjectType(owner.name));
    }
    params.addAll(List.of(Type.getArgumentTypes(method.desc)));
  }

  /** Rewrites a class without loading any. Returns the same array if no method changed. */
  public static byte[] rewrite(byte[] bytes, Options options, Consumer<Remark> remarks) {
    if (!options.allows(Pass.TAIL_RECURSION)) {
      return bytes;
    }
    ClassFile file = new ClassFile(bytes);
    boolean changed = false;
    for (MethodNode method : file.node().methods) {
      List<MethodInsnNode> calls =
          options.selects(file.binaryName(), method.name)
                  && !method.name.startsWith(SyntheticMethods.PREFIX)
              ? TailCalls.in(file.node(), method, options.forces(Pass.TAIL_RECURSION))
              : List.of();
      if (!calls.isEmpty()) {
        Remark.Place place = new Remark.Place(file.binaryName(), method.name, line(calls.get(0)));
        new TailRecursion(file.node(), method).loop(calls);
        List<String> passes = List.of(Pass.TAIL_RECURSION.label());
        remarks.accept(Remark.applied(place, Remark.IN_PLACE, passes, Remark.BYTECODE, List.of()));
        changed = true;
      }
    }
    return changed ? file.toBytes() : bytes;
  }

  private void loop(List<MethodInsnNode> calls) {
    InsnList prologue = prologue(calls.get(0));
    Set<LabelNode> targets = new HashSet<>();
    for (AbstractInsnNode node : method.instructions) {
      targets.addAll(FlowGraph.targets(node));
      if (node instanceof FrameNode frame) {
        frame.local = withCounter(frame.local);
      }
    }
    for (MethodInsnNode call : calls) {
      jumpInstead(call, targets);
    }
    method.instructions.insert(prologue);
    method.maxLocals++;
    method.maxStack = Math.max(method.maxStack, 1);
  }

  private InsnList prologue(MethodInsnNode call) {
    InsnList code = new InsnList();
    LabelNode start = new LabelNode();
    LabelNode body = new LabelNode();
    code.add(start);
    if (line(call) > 0) {
      code.add(new LineNumberNode(line(call), start));
    }
    code.add(new IntInsnNode(Opcodes.SIPUSH, JUMPS_PER_CALL));
    code.add(new VarInsnNode(Opcodes.ISTORE, counter));
    mark(head, code);
    code.add(new VarInsnNode(Opcodes.ILOAD, counter));
    code.add(new JumpInsnNode(Opcodes.IFGT, body));
    for (int i = 0; i < params.size(); i++) {
      code.add(new VarInsnNode(params.get(i).getOpcode(Opcodes.ILOAD), slot(i)));
    }
    code.add(call.clone(Map.of()));
    code.add(new InsnNode(Type.getReturnType(method.desc).getOpcode(Opcodes.IRETURN)));
    mark(body, code);
    code.add(new IincInsnNode(counter, -1));
    return code;
  }

  /** Code that nothing reaches has no frame, so the jump takes the place of an unshared return. */
  private void jumpInstead(MethodInsnNode call, Set<LabelNode> targets) {
    AbstractInsnNode next = TailCalls.instructionAt(call.getNext());
    AbstractInsnNode jump = new JumpInsnNode(Opcodes.GOTO, head);
    if (Collections.disjoint(Frames.marks(next, LabelNode.class), targets)) {
      method.instructions.set(next, jump);
    } else {
      method.instructions.insert(call, jump);
    }
    for (int i = params.size() - 1; i >= 0; i--) {
      // The receiver is `this` again.
      boolean isReceiver = i == 0 && call.getOpcode() != Opcodes.INVOKESTATIC;
      method.instructions.insertBefore(
          call,
          isReceiver
              ? new InsnNode(Opcodes.POP)
              : new VarInsnNode(params.get(i).getOpcode(Opcodes.ISTORE), slot(i)));
    }
    method.instructions.remove(call);
  }

  private void mark(LabelNode label, InsnList code) {
    code.add(label);
    if ((owner.version & 0xFFFF) >= Opcodes.V1_6) {
      code.add(Frames.of(withCounter(Frames.atEntry(owner.name, method)).toArray(), new Object[0]));
    }
  }

  private List<Object> withCounter(List<Object> locals) {
    List<Object> all = new ArrayList<>(locals);
    all.addAll(
        Collections.nCopies(counter - locals.stream().mapToInt(Frames::size).sum(), Opcodes.TOP));
    all.add(Opcodes.INTEGER);
    return all;
  }

  private int slot(int param) {
    return params.subList(0, param).stream().mapToInt(Type::getSize).sum();
  }

  private static int line(AbstractInsnNode instruction) {
    for (AbstractInsnNode node = instruction; node != null; node = node.getPrevious()) {
      if (node instanceof LineNumberNode number) {
        return number.line;
      }
    }
    return 0;
  }
}
