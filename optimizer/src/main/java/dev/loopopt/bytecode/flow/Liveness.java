package dev.loopopt.bytecode.flow;

import java.util.BitSet;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Which locals each block reads, writes and needs. A wide local counts as its first slot. */
final class Liveness {
  private final BitSet[] readFirst;
  private final BitSet[] written;

  /** Also tells each block which locals are live on entry to it. */
  Liveness(List<Block> blocks) {
    readFirst = new BitSet[blocks.size()];
    written = new BitSet[blocks.size()];
    for (Block block : blocks) {
      scan(block);
    }
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int i = blocks.size() - 1; i >= 0; i--) {
        changed |= update(blocks.get(i));
      }
    }
  }

  /** The locals that a block reads before it writes them. */
  BitSet readFirst(Block block) {
    return readFirst[block.order];
  }

  BitSet written(Block block) {
    return written[block.order];
  }

  private void scan(Block block) {
    BitSet reads = new BitSet();
    BitSet writes = new BitSet();
    for (AbstractInsnNode instruction : block.instructions) {
      if (instruction instanceof IincInsnNode increment) {
        reads.set(increment.var, reads.get(increment.var) || !writes.get(increment.var));
        writes.set(increment.var);
      } else if (instruction instanceof VarInsnNode access) {
        if (access.getOpcode() >= Opcodes.ISTORE && access.getOpcode() <= Opcodes.ASTORE) {
          writes.set(access.var);
        } else if (!writes.get(access.var)) {
          reads.set(access.var);
        }
      }
    }
    readFirst[block.order] = reads;
    written[block.order] = writes;
  }

  private boolean update(Block block) {
    BitSet live = new BitSet();
    for (Block next : block.successors) {
      live.or(next.live);
    }
    live.andNot(written(block));
    live.or(readFirst(block));
    for (Block handler : block.handlers) {
      live.or(handler.live);
    }
    boolean changed = !live.equals(block.live);
    block.live.or(live);
    return changed;
  }
}
