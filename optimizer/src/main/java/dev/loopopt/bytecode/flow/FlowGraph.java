package dev.loopopt.bytecode.flow;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Cuts a method into blocks, and finds their order and dominators. */
public final class FlowGraph {
  private final InsnList code;

  /** For each node of the list, the number of real instructions before it. */
  private final int[] positions;

  /** For each real instruction, its block. */
  private final Block[] blockAt;

  private FlowGraph(MethodNode method) {
    code = method.instructions;
    positions = new int[code.size()];
    int[] lines = new int[code.size()];
    List<AbstractInsnNode> real = new ArrayList<>(code.size());
    int index = 0;
    int line = 0;
    for (AbstractInsnNode node = code.getFirst(); node != null; node = node.getNext()) {
      positions[index++] = real.size();
      if (node instanceof LineNumberNode number) {
        line = number.line;
      } else if (node.getOpcode() >= 0) {
        lines[real.size()] = line;
        real.add(node);
      }
    }
    boolean[] starts = blockStarts(method, real);
    blockAt = new Block[real.size()];
    for (int i = 0; i < blockAt.length; i++) {
      blockAt[i] = starts[i] ? new Block(i, lines) : blockAt[i - 1];
      blockAt[i].instructions.add(real.get(i));
    }
  }

  /** The reachable blocks of a method that has code, in reverse postorder. */
  static List<Block> blocks(MethodNode method) {
    FlowGraph graph = new FlowGraph(method);
    graph.connect(method);
    List<Block> blocks = graph.reversePostorder();
    findDominators(blocks);
    for (int i = blocks.size() - 1; i >= 0; i--) {
      Block block = blocks.get(i);
      boolean always = !block.successors.isEmpty() || block.last().getOpcode() == Opcodes.ATHROW;
      for (Block next : block.successors) {
        always &= next.alwaysThrows;
      }
      block.alwaysThrows = always;
    }
    return blocks;
  }

  /** The labels that an instruction can jump to, a switch's default first. */
  public static List<LabelNode> targets(AbstractInsnNode instruction) {
    if (instruction instanceof JumpInsnNode jump) {
      return List.of(jump.label);
    } else if (instruction instanceof TableSwitchInsnNode table) {
      return prepend(table.dflt, table.labels);
    } else if (instruction instanceof LookupSwitchInsnNode lookup) {
      return prepend(lookup.dflt, lookup.labels);
    }
    return List.of();
  }

  static boolean fallsThrough(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    boolean leaves = opcode >= Opcodes.RET && opcode <= Opcodes.RETURN;
    return !leaves && opcode != Opcodes.GOTO && opcode != Opcodes.ATHROW;
  }

  private static List<LabelNode> prepend(LabelNode first, List<LabelNode> rest) {
    List<LabelNode> all = new ArrayList<>(rest);
    all.add(0, first);
    return all;
  }

  private int position(LabelNode label) {
    return positions[code.indexOf(label)];
  }

  private boolean[] blockStarts(MethodNode method, List<AbstractInsnNode> real) {
    boolean[] starts = new boolean[real.size() + 1];
    starts[0] = true;
    for (int i = 0; i < real.size(); i++) {
      List<LabelNode> targets = targets(real.get(i));
      starts[i + 1] |= !targets.isEmpty() || !fallsThrough(real.get(i));
      for (LabelNode target : targets) {
        starts[position(target)] = true;
      }
    }
    for (TryCatchBlockNode range : method.tryCatchBlocks) {
      starts[position(range.start)] = true;
      starts[position(range.end)] = true;
      starts[position(range.handler)] = true;
    }
    return starts;
  }

  private void connect(MethodNode method) {
    for (int next = 0; next < blockAt.length; ) {
      Block block = blockAt[next];
      next += block.instructions.size();
      if (fallsThrough(block.last()) && next < blockAt.length) {
        block.successors.add(blockAt[next]);
      }
      for (LabelNode target : targets(block.last())) {
        block.successors.add(blockAt[position(target)]);
      }
    }
    for (TryCatchBlockNode range : method.tryCatchBlocks) {
      Block handler = blockAt[position(range.handler)];
      handler.isHandler = true;
      int end = position(range.end);
      for (int i = position(range.start); i < end; i += blockAt[i].instructions.size()) {
        blockAt[i].handlers.add(handler);
      }
    }
  }

  /** Visits the last successor first, which keeps the order close to that of the source. */
  private List<Block> reversePostorder() {
    List<Block> finished = new ArrayList<>();
    int[] followed = new int[blockAt.length];
    boolean[] seen = new boolean[blockAt.length];
    List<Block> path = new ArrayList<>(List.of(blockAt[0]));
    seen[0] = true;
    while (!path.isEmpty()) {
      Block block = path.get(path.size() - 1);
      int normal = block.successors.size();
      int edge = normal + block.handlers.size() - ++followed[block.position];
      if (edge < 0) {
        finished.add(path.remove(path.size() - 1));
        continue;
      }
      Block next = edge < normal ? block.successors.get(edge) : block.handlers.get(edge - normal);
      if (!next.predecessors.contains(block)) {
        next.predecessors.add(block);
      }
      if (!seen[next.position]) {
        seen[next.position] = true;
        path.add(next);
      }
    }
    Collections.reverse(finished);
    for (int i = 0; i < finished.size(); i++) {
      finished.get(i).order = i;
    }
    return finished;
  }

  /** The iteration of Cooper, Harvey and Kennedy. A block not yet reached dominates itself. */
  private static void findDominators(List<Block> blocks) {
    for (boolean changed = true; changed; ) {
      changed = false;
      for (Block block : blocks.subList(1, blocks.size())) {
        Block common = block;
        for (Block from : block.predecessors) {
          if (from.order == 0 || from.dominator != from) {
            common = common == block ? from : commonDominator(common, from);
          }
        }
        changed |= block.dominator != common;
        block.dominator = common;
      }
    }
  }

  private static Block commonDominator(Block a, Block b) {
    while (a != b) {
      if (a.order > b.order) {
        a = a.dominator;
      } else {
        b = b.dominator;
      }
    }
    return a;
  }
}
