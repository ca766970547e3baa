package dev.loopopt.bytecode.flow;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The control flow of one method, as it was when analysed: later edits to the method change nothing
 * here. Read classes with {@code ClassReader.EXPAND_FRAMES}, or their frames go unused.
 *
 * @param owner the internal name of the method's class
 * @param blocks the reachable blocks, by {@link Block#order}
 * @param loops by ordinal, refused ones included
 * @param tangled the {@link Block#order} of each block that starts a cycle with several entries or
 *     calls a subroutine
 */
public record MethodFlow(
    String owner, MethodNode method, List<Block> blocks, List<NaturalLoop> loops, BitSet tangled) {
  /** Analyses a method that has code. */
  public static MethodFlow of(String owner, MethodNode method) {
    return new LoopFinder(owner, method).find();
  }

  /** The loops of any method, at little cost when it has none. */
  public static List<NaturalLoop> loopsOf(String owner, MethodNode method) {
    return jumpsBack(method) ? of(owner, method).loops() : List.of();
  }

  /** The loop whose header is {@code block}, if any. */
  public @Nullable NaturalLoop loopAt(Block block) {
    for (NaturalLoop loop : loops) {
      if (loop.head() == block) {
        return loop;
      }
    }
    return null;
  }

  private static boolean jumpsBack(MethodNode method) {
    int index = 0;
    for (AbstractInsnNode node = method.instructions.getFirst();
        node != null;
        node = node.getNext()) {
      for (LabelNode target : FlowGraph.targets(node)) {
        if (method.instructions.indexOf(target) < index) {
          return true;
        }
      }
      index++;
    }
    return false;
  }
}
