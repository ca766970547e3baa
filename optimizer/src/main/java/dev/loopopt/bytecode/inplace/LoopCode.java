package dev.loopopt.bytecode.inplace;

import dev.loopopt.bytecode.flow.Block;
import dev.loopopt.bytecode.flow.Local;
import dev.loopopt.bytecode.flow.MethodFlow;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * An innermost loop's blocks, and what decides whether a copy of them behaves the same. The hard
 * part is the message of a {@link NullPointerException}, which HotSpot derives from the code: it
 * names the instruction that pushed the null, unless two such instructions meet.
 */
final class LoopCode {
  final MethodFlow flow;
  final NaturalLoop loop;

  /** In reverse postorder. */
  final List<Block> blocks = new ArrayList<>();

  private final Frame<BasicValue>[] frames;
  private boolean loadsReferenceElements;

  LoopCode(MethodFlow flow, NaturalLoop loop) {
    this.flow = flow;
    this.loop = loop;
    requireNamesForWrittenParameters();
    frames = analyze(flow.owner(), flow.method());
    for (Block block : flow.blocks()) {
      if (loop.contains(block)) {
        blocks.add(block);
        inspect(block);
      }
    }
  }

  static Frame<BasicValue>[] analyze(String owner, MethodNode method) {
    try {
      return new Analyzer<>(new BasicInterpreter()).analyze(owner, method);
    } catch (AnalyzerException e) {
      throw new Declined(Cause.CONTROL_FLOW, "code that does not verify", 0);
    }
  }

  int indexOf(AbstractInsnNode node) {
    return flow.method().instructions.indexOf(node);
  }

  /** Whether each iteration that reaches the next one passes through the block. */
  boolean runsEveryTime(Block block) {
    for (Block last : blocks) {
      if (last.successors().contains(loop.head()) && !block.dominates(last)) {
        return false;
      }
    }
    return true;
  }

  /** The blocks that an iteration can reach when some have only the given successor. */
  List<Block> reachable(Map<Block, Block> decided) {
    BitSet reached = new BitSet();
    reached.set(loop.head().order());
    List<Block> found = new ArrayList<>();
    for (Block block : blocks) {
      if (reached.get(block.order())) {
        found.add(block);
        for (Block next : successors(block, decided)) {
          reached.set(next.order());
        }
      }
    }
    return found;
  }

  /** Whether these decisions would let a message name a value that the original's does not. */
  boolean revealsSource(Map<Block, Block> decided) {
    List<Block> reached = reachable(decided);
    for (Block from : blocks) {
      for (Block to : from.successors()) {
        boolean kept = reached.contains(from) && successors(from, decided).contains(to);
        if (!kept && reached.contains(to) && joinsNameableValues(to)) {
          return true;
        }
      }
    }
    return false;
  }

  private static List<Block> successors(Block block, Map<Block, Block> decided) {
    Block only = decided.get(block);
    return only == null ? block.successors() : List.of(only);
  }

  private boolean joinsNameableValues(Block block) {
    Frame<BasicValue> frame = entry(block);
    if (frame.getStackSize() == 0) {
      return false;
    }
    BasicValue top = frame.getStack(frame.getStackSize() - 1);
    return top.isReference() || (loadsReferenceElements && top.equals(BasicValue.INT_VALUE));
  }

  private Frame<BasicValue> entry(Block block) {
    return frames[indexOf(block.instructions().get(0))];
  }

  private void inspect(Block block) {
    for (AbstractInsnNode instruction : block.instructions()) {
      loadsReferenceElements |= instruction.getOpcode() == Opcodes.AALOAD;
    }
    for (Block next : block.successors()) {
      if (!loop.contains(next) && entry(next).getStackSize() > 0) {
        throw new Declined(
            Cause.CONTROL_FLOW, "an exit in the middle of an expression", block.lastLine());
      }
    }
  }

  /**
   * Without debug names, a message calls a parameter a local once HotSpot has met a store to it.
   */
  private void requireNamesForWrittenParameters() {
    MethodNode method = flow.method();
    boolean isStatic = (method.access & Opcodes.ACC_STATIC) != 0;
    int parameterSlots = (Type.getArgumentsAndReturnSizes(method.desc) >> 2) - (isStatic ? 1 : 0);
    for (Local local : loop.results()) {
      int sort = local.type().getSort();
      boolean nameable = sort == Type.INT || sort >= Type.ARRAY;
      if (local.slot() < parameterSlots && nameable && !hasName(local.slot())) {
        throw new Declined(
            Cause.UNSUPPORTED, "a write to a parameter that has no debug name", loop.line());
      }
    }
  }

  private boolean hasName(int slot) {
    List<LocalVariableNode> names = flow.method().localVariables;
    for (int i = 0; names != null && i < names.size(); i++) {
      if (names.get(i).index == slot) {
        return true;
      }
    }
    return false;
  }
}
