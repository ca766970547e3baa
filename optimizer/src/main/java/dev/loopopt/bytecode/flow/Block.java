package dev.loopopt.bytecode.flow;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.objectweb.asm.tree.AbstractInsnNode;

/** Instructions that are entered only at the first, and that share their exception handlers. */
public final class Block {
  final List<AbstractInsnNode> instructions = new ArrayList<>();
  final List<Block> successors = new ArrayList<>(2);
  final List<Block> handlers = new ArrayList<>(0);

  /** The reachable blocks that jump, fall or throw to this one. */
  final List<Block> predecessors = new ArrayList<>(2);

  final BitSet live = new BitSet();
  final int position;
  private final int[] lines;
  int order = -1;
  Block dominator = this;
  boolean isHandler;
  boolean alwaysThrows;

  Block(int position, int[] lines) {
    this.position = position;
    this.lines = lines;
  }

  /** The real instructions: no labels, frames or line numbers. */
  public List<AbstractInsnNode> instructions() {
    return instructions;
  }

  public AbstractInsnNode last() {
    return instructions.get(instructions.size() - 1);
  }

  /** The source line of one of {@link #instructions}, or zero. */
  public int line(int instruction) {
    return lines[position + instruction];
  }

  public int lastLine() {
    return line(instructions.size() - 1);
  }

  /**
   * Where control goes without an exception. A conditional jump lists the next block, then its
   * target. A switch lists its default, then the target of each case.
   */
  public List<Block> successors() {
    return successors;
  }

  /** The place in reverse postorder: only an edge that closes a cycle fails to increase it. */
  public int order() {
    return order;
  }

  /** Whether a local may be read before it is written, from here or in a handler. */
  public boolean isLive(int slot) {
    return live.get(slot);
  }

  /** Whether every path from here ends in {@code athrow}, with no loop on the way. */
  public boolean alwaysThrows() {
    return alwaysThrows;
  }

  /** Whether every path from the method's entry to {@code other} passes through this block. */
  public boolean dominates(Block other) {
    Block above = other;
    while (above.order > order) {
      above = above.dominator;
    }
    return above == this;
  }
}
