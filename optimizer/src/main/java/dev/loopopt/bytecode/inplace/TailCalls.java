package dev.loopopt.bytecode.inplace;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Finds the calls that {@link TailRecursion} may replace. */
final class TailCalls {
  /** Leaves a method far below the 8,000 bytes that HotSpot compiles. */
  private static final int MAX_NODES = 1000;

  private TailCalls() {}

  /**
   * The calls that can only reach the method itself, with the same receiver, and whose result it
   * returns at once.
   *
   * @param mayLoseFrames whether to accept a method in which a stack trace can be taken
   */
  static List<MethodInsnNode> in(ClassNode owner, MethodNode method, boolean mayLoseFrames) {
    List<MethodInsnNode> calls = new ArrayList<>();
    if (!isExact(owner, method)
        || !method.tryCatchBlocks.isEmpty()
        || method.instructions.size() > MAX_NODES) {
      return calls;
    }
    boolean isStatic = (method.access & Opcodes.ACC_STATIC) != 0;
    for (AbstractInsnNode node : method.instructions) {
      boolean losesThis =
          !isStatic
              && node instanceof VarInsnNode use
              && use.var == 0
              && use.getOpcode() != Opcodes.ALOAD;
      if (node instanceof MethodInsnNode call
          && call.owner.equals(owner.name)
          && call.name.equals(method.name)
          && call.desc.equals(method.desc)
          && (call.getOpcode() == Opcodes.INVOKESTATIC) == isStatic
          && returns(call.getNext())) {
        calls.add(call);
      } else if (losesThis
          || node.getOpcode() == Opcodes.JSR
          || !(mayLoseFrames || isSilent(node))) {
        return List.of();
      }
    }
    List<MethodInsnNode> plain = calls.isEmpty() ? calls : withOwnArguments(owner, method, calls);
    return mayLoseFrames || plain.size() == calls.size() ? plain : List.of();
  }

  /** The first real instruction from this node on. */
  static AbstractInsnNode instructionAt(AbstractInsnNode start) {
    AbstractInsnNode node = start;
    while (node.getOpcode() < 0) {
      node = node.getNext();
    }
    return node;
  }

  private static boolean isExact(ClassNode owner, MethodNode method) {
    int unique = Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL;
    return ((method.access & unique) != 0 || (owner.access & Opcodes.ACC_FINAL) != 0)
        && (method.access & Opcodes.ACC_SYNCHRONIZED) == 0
        && !method.name.startsWith("<");
  }

  private static boolean returns(AbstractInsnNode start) {
    AbstractInsnNode node = instructionAt(start);
    // Each level of a conditional expression may add a jump.
    for (int jumps = 0; jumps < 8 && node.getOpcode() == Opcodes.GOTO; jumps++) {
      node = instructionAt(((JumpInsnNode) node).label);
    }
    return node.getOpcode() >= Opcodes.IRETURN && node.getOpcode() <= Opcodes.RETURN;
  }

  /** Whether the instruction can neither throw nor run other code (JVMS 6.5). */
  private static boolean isSilent(AbstractInsnNode node) {
    int opcode = node.getOpcode();
    return switch (opcode) {
      case Opcodes.LDC -> ((LdcInsnNode) node).cst instanceof Number;
      case Opcodes.IDIV, Opcodes.IREM, Opcodes.LDIV, Opcodes.LREM -> isNonZero(node.getPrevious());
      case Opcodes.IFNULL, Opcodes.IFNONNULL -> true;
      default ->
          opcode < Opcodes.IALOAD
              || (opcode > Opcodes.SALOAD && opcode < Opcodes.IASTORE)
              || (opcode > Opcodes.SASTORE && opcode <= Opcodes.RETURN);
    };
  }

  private static boolean isNonZero(@Nullable AbstractInsnNode node) {
    if (node instanceof LdcInsnNode constant) {
      return constant.cst instanceof Number number && number.longValue() != 0;
    } else if (node instanceof IntInsnNode constant) {
      return constant.getOpcode() != Opcodes.NEWARRAY && constant.operand != 0;
    }
    return node != null
        && node.getOpcode() >= Opcodes.ICONST_1
        && node.getOpcode() <= Opcodes.ICONST_5;
  }

  /** The calls with nothing on the stack but their arguments, and {@code this} as any receiver. */
  private static List<MethodInsnNode> withOwnArguments(
      ClassNode owner, MethodNode method, List<MethodInsnNode> calls) {
    Frame<SourceValue>[] frames;
    try {
      frames = new Analyzer<>(new SourceInterpreter()).analyze(owner.name, method);
    } catch (AnalyzerException leftToTheVerifier) {
      return List.of();
    }
    List<MethodInsnNode> plain = new ArrayList<>();
    for (MethodInsnNode call : calls) {
      Frame<SourceValue> frame = frames[method.instructions.indexOf(call)];
      int receivers = call.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1;
      if (frame != null
          && frame.getStackSize() == receivers + Type.getArgumentCount(call.desc)
          && (receivers == 0 || isThis(frame.getStack(0)))) {
        plain.add(call);
      }
    }
    return plain;
  }

  private static boolean isThis(SourceValue value) {
    return value.insns.stream().allMatch(node -> node instanceof VarInsnNode load && load.var == 0);
  }
}
