package dev.loopopt.x86.selection;

import dev.loopopt.x86.machine.Instruction;
import dev.loopopt.x86.machine.Register;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The instructions of a body that is being scheduled, and the values that they have computed. */
final class Block {
  final @Nullable Block parent;

  /** The number of loops around the block. */
  final int depth;

  final float frequency;
  final List<Instruction> code = new ArrayList<>();
  private final Map<Node, Register> computed = new HashMap<>();

  Block(@Nullable Block parent, int depth, float frequency) {
    this.parent = parent;
    this.depth = depth;
    this.frequency = frequency;
  }

  Block child(float share) {
    return new Block(this, depth, frequency * share);
  }

  /** Where a node belongs: here, or in front of the outermost loop that does not change it. */
  Block placeFor(Node node) {
    return depth > node.depth && parent != null ? parent.placeFor(node) : this;
  }

  @Nullable Register find(Node node) {
    Register register = computed.get(node);
    return register != null || parent == null ? register : parent.find(node);
  }

  Register define(Node node, Register register) {
    computed.put(node, register);
    return register;
  }

  void add(Instruction instruction) {
    code.add(instruction.withFrequency(frequency));
  }
}
