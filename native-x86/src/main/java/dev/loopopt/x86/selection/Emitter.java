package dev.loopopt.x86.selection;

import static dev.loopopt.x86.machine.Opcode.VMOVD;
import static dev.loopopt.x86.machine.Opcode.VMOVQ;
import static dev.loopopt.x86.machine.Opcode.VMOVUPS;

import dev.loopopt.x86.machine.Bank;
import dev.loopopt.x86.machine.Form;
import dev.loopopt.x86.machine.Instruction;
import dev.loopopt.x86.machine.Memory;
import dev.loopopt.x86.machine.Opcode;
import dev.loopopt.x86.machine.Operand;
import dev.loopopt.x86.machine.Register;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Emits each node when it is first needed, outside every loop that does not change it. A load waits
 * until then too, or until a store or a branch intervenes, so that its reader can take it as a
 * memory operand.
 */
final class Emitter {
  private final Map<Node, Integer> uses = new HashMap<>();

  /** Notes a use of the node, and through the first one a use of each operand. */
  void count(Node node) {
    int earlier = uses.getOrDefault(node, 0);
    uses.put(node, earlier + 1);
    if (earlier == 0) {
      for (Node operand : node.operands()) {
        count(operand);
      }
    }
  }

  int uses(Node node) {
    return uses.getOrDefault(node, 0);
  }

  Register value(Node node, Block from) {
    Register register = from.find(node);
    if (register != null) {
      return register;
    }
    Block block = from.placeFor(node);
    if (node.home != null) {
      register = Register.caching(node.bank, node.size, node.home);
      copy(register, node, block);
    } else if (node.opcode == Opcode.IDIV || node.opcode == Opcode.IMUL_WIDE) {
      register = inAccumulator(node, block);
    } else {
      register = Register.virtual(node.bank, node.size);
      block.add(prepare(node, register, block));
    }
    return block.define(node, register);
  }

  /** Sets a register. A constant goes straight there, without occupying one of its own. */
  void copy(Register to, Node node, Block block) {
    if (node.isZero()) {
      block.add(new Instruction(node.opcode, 16, to, to, to));
    } else if (node.opcode == Opcode.MOV_CONSTANT) {
      int size = node.immediate < 0 ? 8 : 4;
      block.add(new Instruction(node.opcode, size, to).withImmediate(node.immediate));
    } else if (node.home != null && block.find(node) == null && node.size >= to.bytes()) {
      block.add(Instruction.move(to, node.home));
    } else {
      block.add(Instruction.move(to, value(node, block)));
    }
  }

  /** Emits the operands of a store or a comparison, and returns its instruction for the caller. */
  Instruction effect(Node node, Block block) {
    return prepare(node, null, block);
  }

  private Instruction prepare(Node node, @Nullable Register result, Block block) {
    Form form = node.opcode.form();
    boolean updates = result != null && form.reads(0);
    List<Node> inputs = ordered(node, updates, block);
    int first = result == null || updates ? 0 : 1;
    Operand[] operands = new Operand[form.count()];
    for (int i = result == null ? 0 : 1; i < operands.length; i++) {
      Node input = inputs.get(i - first);
      Memory memory = i == form.memory() ? asMemory(input, node, block) : null;
      operands[i] = memory != null ? memory : value(input, block);
    }
    Register mask = node.mask == null ? null : value(node.mask, block);
    Node initial = updates ? inputs.get(0) : node.fallback;
    // In a loop, copying a hoisted constant is cheaper than loading it.
    if (initial != null
        && (initial.home == null || (block.depth > 0 && initial.opcode == VMOVUPS))) {
      value(initial, block);
    }
    if (inputs.getLast().bank == Bank.FLAGS) {
      // Only copies follow, and those leave the flags alone.
      block.add(effect(inputs.getLast(), block));
    }
    if (result != null) {
      operands[0] = result;
      if (initial != null) {
        copy(result, initial, block);
        // Reading the copy ends the original's life there, so that the two can coalesce.
        Collections.replaceAll(Arrays.asList(operands), block.find(initial), result);
      }
    }
    if (isScattered(inputs)) {
      // These instructions clear their mask.
      if (node.mask != null) {
        mask = scratch(node.mask, block);
      } else {
        operands[2] = scratch(inputs.get(2), block);
      }
    }
    Instruction instruction =
        new Instruction(node.opcode, node.size, operands).withImmediate(node.immediate);
    return mask == null
        ? instruction
        : instruction.withMask(mask, initial == null && node.bank == Bank.VECTOR);
  }

  private Register scratch(Node node, Block block) {
    Register register = Register.virtual(node.bank, node.size);
    block.add(Instruction.move(register, value(node, block)));
    return register;
  }

  private static boolean isScattered(List<Node> inputs) {
    for (Node input : inputs) {
      if (input.kind == Node.Kind.ADDRESS && input.inputs.getLast().bank == Bank.VECTOR) {
        return true;
      }
    }
    return false;
  }

  /** Swaps commutative operands to read memory, or else to overwrite a value that is finished. */
  private List<Node> ordered(Node node, boolean updates, Block block) {
    if (!node.opcode.traits().isCommutative()) {
      return node.inputs;
    }
    Node a = node.inputs.get(0);
    Node b = node.inputs.get(1);
    boolean swap =
        waitingLoad(b, node, block) == null
            && (waitingLoad(a, node, block) != null
                || (updates && expendability(b, block) > expendability(a, block)));
    return swap ? node.inputs.reversed() : node.inputs;
  }

  private int expendability(Node node, Block block) {
    if (node.depth < block.depth || node.home != null) {
      return 0;
    } else if (node.kind == Node.Kind.VARIABLE) {
      return uses(node) == 1 ? 5 : 3;
    }
    boolean continuesChain = !node.inputs.isEmpty() && expendabilityOfInputs(node, block) >= 4;
    return uses(node) > 1 ? 1 : continuesChain ? 4 : 2;
  }

  private int expendabilityOfInputs(Node node, Block block) {
    int most = 0;
    for (Node input : node.inputs) {
      most = Math.max(most, uses(input) == 1 ? expendability(input, block) : 0);
    }
    return most;
  }

  /** The input as the reader's memory operand, where that is possible and pays. */
  private @Nullable Memory asMemory(Node input, Node reader, Block block) {
    Node load = waitingLoad(input, reader, block);
    Node address = load != null ? load.inputs.get(0) : input;
    if (address.kind == Node.Kind.ADDRESS) {
      Register base = value(address.inputs.get(0), block);
      Register index = address.inputs.size() > 1 ? value(address.inputs.get(1), block) : null;
      return new Memory.Indexed(base, index, index == null ? 1 : address.size, address.immediate);
    }
    int bytes = reader.opcode.traits().memoryBytes(reader.size);
    boolean once = block.depth == 0 && uses(input) == 1 && bytes > 0 && bytes <= input.size;
    return once || reader.opcode == Opcode.LEA ? input.home : null;
  }

  /** The plain load behind an input, if only this reader needs it and reads no byte beyond it. */
  private @Nullable Node waitingLoad(Node input, Node reader, Block block) {
    int bytes = reader.opcode.traits().memoryBytes(reader.size);
    if (bytes == 0
        || uses(input) != 1
        || block.find(input) != null
        || input.mask != null
        || input.inputs.size() != 1
        || bytes > input.opcode.traits().memoryBytes(input.size)) {
      return null;
    } else if (input.opcode == VMOVD || input.opcode == VMOVQ) {
      return waitingLoad(input.inputs.get(0), reader, block);
    }
    return input.isLoad() ? input : null;
  }

  /** Division and wide multiplication work in {@code rdx:rax}. The immediate names the result. */
  private Register inAccumulator(Node node, Block block) {
    Register first = value(node.inputs.get(0), block);
    Register second = value(node.inputs.get(1), block);
    Register low = Register.fixed(Register.RAX);
    Register high = Register.fixed(Register.RDX);
    block.add(Instruction.move(low, first));
    if (node.opcode == Opcode.IDIV) {
      block.add(new Instruction(Opcode.CDQ, node.size, high, low));
    }
    block.add(new Instruction(node.opcode, node.size, low, high, second));
    Register result = Register.virtual(Bank.GENERAL, node.size);
    block.add(Instruction.move(result, node.immediate == Register.RAX ? low : high));
    return result;
  }
}
