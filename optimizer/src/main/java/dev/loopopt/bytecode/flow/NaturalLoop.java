package dev.loopopt.bytecode.flow;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;

/**
 * A header, and the blocks that it dominates and that lead back to it. Source loops that share a
 * header are one loop. Code that runs only on the way out, such as before a {@code break}, is
 * outside.
 *
 * @param ordinal the loop's number in its method, by the header's position in the code
 * @param blocks the {@link Block#order} of each block inside, those of inner loops included
 * @param written the slots that the loop writes, live at the header or not
 * @param frame the header's stack map frame, if the method has expanded frames
 * @param parameters the locals live at the header that the loop reads or writes, by slot
 * @param results the parameters that the loop writes
 * @param refusal why the loop can have no site, in which case it may lack parameters
 */
public record NaturalLoop(
    int ordinal,
    Block head,
    BitSet blocks,
    BitSet written,
    @Nullable FrameNode frame,
    List<Edge> entries,
    List<Edge> backEdges,
    boolean innermost,
    List<Local> parameters,
    List<Local> results,
    @Nullable String refusal) {
  /**
   * A way into the header.
   *
   * @param from the instruction that leads there, or null for the start of the method
   * @param jumps whether it names one of the header's labels, rather than falling through
   */
  public record Edge(@Nullable AbstractInsnNode from, boolean jumps) {}

  /** The first real instruction of an iteration. In ecj's layout, the body comes before it. */
  public AbstractInsnNode header() {
    return head.instructions.get(0);
  }

  /** The header's source line, or zero. */
  public int line() {
    return head.line(0);
  }

  public boolean contains(Block block) {
    return blocks.get(block.order);
  }
}
