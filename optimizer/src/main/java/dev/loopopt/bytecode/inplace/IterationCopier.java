package dev.loopopt.bytecode.inplace;

import dev.loopopt.bytecode.flow.Block;
import dev.loopopt.ir.Prim;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * Copies the instructions of one {@link Iteration}. They keep their local slots, so an exit jumps
 * straight to the original code, and a handler finds its locals where it expects them.
 */
final class IterationCopier {
  private final Splice splice;
  private final LiftedLoop lifted;
  private final LoopCode code;
  private final NewCode out;
  private final Map<Block, Block> decided;
  private final Frame<BasicValue> temporaries;
  private final Map<Block, LabelNode> starts = new HashMap<>();
  private final Map<LabelNode, LabelNode> labels = new HashMap<>();
  private final Map<LabelNode, LabelNode> frameLabels = new HashMap<>();
  private final Map<AbstractInsnNode, LabelNode> allocations = new HashMap<>();
  private final Set<AbstractInsnNode> dropped = new HashSet<>();
  private final Map<AbstractInsnNode, Term> replaced = new HashMap<>();
  private final LabelNode next = new LabelNode();

  IterationCopier(Splice splice, Iteration iteration, Frame<BasicValue> temporaries) {
    this.splice = splice;
    this.lifted = splice.lifted;
    this.code = lifted.code;
    this.out = splice.out;
    this.decided = iteration.decided();
    this.temporaries = temporaries;
    for (Term term : lifted.hoisted) {
      dropped.addAll(term.instructions().subList(0, term.instructions().size() - 1));
      replaced.put(term.last(), term);
    }
    lifted.terms.conditions.forEach(
        (block, test) ->
            dropped.addAll(decided.containsKey(block) ? test.instructions() : List.of()));
  }

  void copy() {
    List<Block> blocks = code.reachable(decided);
    blocks.sort(Comparator.comparingInt(block -> code.indexOf(block.last())));
    mapLabels(blocks);
    Block head = code.loop.head();
    if (blocks.get(0) != head) {
      out.add(new JumpInsnNode(Opcodes.GOTO, start(head)), code.loop.header(), code.loop.line());
    }
    for (int i = 0; i < blocks.size(); i++) {
      Block block = blocks.get(i);
      out.mark(start(block));
      FrameNode frame = Frames.declared(block);
      if (frame != null) {
        FrameNode copy = (FrameNode) frame.clone(frameLabels);
        out.frame(Frames.of(splice.locals(copy, temporaries), copy.stack.toArray()));
      }
      instructions(block);
      leave(block, i + 1 < blocks.size() ? start(blocks.get(i + 1)) : next);
    }
    out.mark(next);
    splice.headerFrame(temporaries);
  }

  private void mapLabels(List<Block> blocks) {
    for (AbstractInsnNode node : code.flow.method().instructions) {
      if (node instanceof LabelNode label) {
        labels.put(label, label);
      }
    }
    for (Block block : blocks) {
      for (LabelNode label : Frames.marks(block.instructions().get(0), LabelNode.class)) {
        labels.put(label, block == code.loop.head() ? next : start(block));
      }
      // Frames name an object whose constructor has not run by the label of its allocation.
      for (AbstractInsnNode instruction : block.instructions()) {
        if (instruction.getOpcode() == Opcodes.NEW) {
          LabelNode allocation = new LabelNode();
          allocations.put(instruction, allocation);
          Frames.marks(instruction, LabelNode.class)
              .forEach(label -> frameLabels.put(label, allocation));
        }
      }
    }
  }

  private void instructions(Block block) {
    for (int i = 0; i < block.instructions().size(); i++) {
      AbstractInsnNode original = block.instructions().get(i);
      Term term = replaced.get(original);
      if (dropped.contains(original)) {
        continue;
      }
      if (term != null) {
        load(term, block.line(i));
        continue;
      }
      LabelNode allocation = allocations.get(original);
      if (allocation != null) {
        out.mark(allocation);
      }
      out.add(original.clone(labels), original, block.line(i));
    }
  }

  private void load(Term term, int line) {
    AbstractInsnNode original = term.last();
    int opcode = Splice.asmType(term.value().type()).getOpcode(Opcodes.ILOAD);
    out.add(new VarInsnNode(opcode, splice.slotOf(term)), original, line);
    if (term.value().type() == Prim.INT) {
      // A message would name a subscript that comes straight from a local.
      out.add(new InsnNode(Opcodes.ICONST_0), original, line);
      out.add(new InsnNode(Opcodes.IOR), original, line);
    }
  }

  /** Continues with the block that the original falls or is known to jump to. */
  private void leave(Block block, LabelNode following) {
    Block to = decided.get(block);
    if (to == null && fallsThrough(block)) {
      to = block.successors().get(0);
    }
    if (to == null) {
      return;
    }
    LabelNode target =
        to == code.loop.head() ? next : code.loop.contains(to) ? start(to) : splice.exitTo(to);
    if (target != following) {
      out.add(new JumpInsnNode(Opcodes.GOTO, target), block.last(), block.lastLine());
    }
  }

  /** A block inside a loop never ends in a return or a throw. */
  private static boolean fallsThrough(Block block) {
    int opcode = block.last().getOpcode();
    return opcode != Opcodes.GOTO
        && opcode != Opcodes.TABLESWITCH
        && opcode != Opcodes.LOOKUPSWITCH;
  }

  private LabelNode start(Block block) {
    return starts.computeIfAbsent(block, unused -> new LabelNode());
  }
}
