package dev.loopopt.x86.allocation;

import dev.loopopt.x86.machine.Instruction;
import dev.loopopt.x86.machine.Memory;
import dev.loopopt.x86.machine.Opcode;
import dev.loopopt.x86.machine.Operand;
import dev.loopopt.x86.machine.Register;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Moves registers to memory, in two steps. An innermost loop that only reads a spilled register
 * gets a copy of its own, loaded in front of it. If that is spilled too, each use reads memory.
 */
final class Spiller {
  private final Frame frame;
  private final Set<Register> loopCopies = new HashSet<>();
  private final Set<Register> temporaries = new HashSet<>();
  private final Map<Register, Memory> places = new HashMap<>();

  Spiller(Frame frame) {
    this.frame = frame;
  }

  boolean isLoopCopy(Register register) {
    return loopCopies.contains(register);
  }

  /** Whether the register serves a single instruction, so that spilling it would free nothing. */
  boolean isTemporary(Register register) {
    return temporaries.contains(register);
  }

  List<Instruction> spill(List<Instruction> code, List<InnerLoop> loops, List<Register> victims) {
    places.clear();
    for (Register victim : victims) {
      Memory home = victim.home();
      places.put(victim, home != null ? home : frame.slot(victim.bytes()));
    }
    List<Instruction> result = new ArrayList<>(code.size());
    int next = 0;
    for (int i = 0; i < code.size(); i++) {
      if (next < loops.size() && loops.get(next).head() == i) {
        loadInvariants(code, loops.get(next++), result);
      }
      rewrite(code.get(i), result);
    }
    return result;
  }

  private void loadInvariants(List<Instruction> code, InnerLoop loop, List<Instruction> out) {
    Map<Register, Register> copies = new HashMap<>();
    for (Register invariant : loop.invariants()) {
      Memory place = places.get(invariant);
      if (place != null && !isLoopCopy(invariant)) {
        Register copy = Register.caching(invariant.bank(), invariant.bytes(), place);
        loopCopies.add(copy);
        copies.put(invariant, copy);
        out.add(Instruction.move(copy, place).withFrequency(code.get(loop.head()).frequency()));
      }
    }
    for (int i = loop.head(); i < loop.latch() && !copies.isEmpty(); i++) {
      code.get(i).rename(copies);
    }
  }

  private void rewrite(Instruction instruction, List<Instruction> out) {
    List<Register> writes = instruction.writes();
    Register written = writes.isEmpty() ? null : writes.get(0);
    Memory destination = places.get(written);
    if (written != null && destination != null && written.home() != null) {
      return;
    }
    float frequency = instruction.frequency();
    if (instruction.opcode() == Opcode.COPY) {
      Register from = instruction.register(1);
      Memory source = places.get(from);
      if ((source == null) != (destination == null)
          && from.bytes() == instruction.register(0).bytes()) {
        Operand to = destination != null ? destination : instruction.operand(0);
        out.add(Instruction.move(to, source != null ? source : from).withFrequency(frequency));
        return;
      }
    }
    foldOperand(instruction);
    Map<Register, Register> names = new HashMap<>();
    for (Register read : instruction.reads()) {
      Memory place = places.get(read);
      if (place != null && !names.containsKey(read)) {
        out.add(Instruction.move(temporary(read, names), place).withFrequency(frequency));
      }
    }
    out.add(instruction);
    if (written != null && destination != null) {
      out.add(Instruction.move(destination, temporary(written, names)).withFrequency(frequency));
    }
    if (!names.isEmpty()) {
      instruction.rename(names);
    }
  }

  /** Lets the instruction read a spilled operand from memory itself, where it can. */
  private void foldOperand(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    int last = opcode.form().memory();
    if (last < 0 || opcode.form().writes(last) || opcode == Opcode.RETURN) {
      return;
    }
    if (opcode.traits().isCommutative()
        && !opcode.form().writes(last - 1)
        && instruction.operand(last) instanceof Register second
        && !places.containsKey(second)
        && places.containsKey(instruction.register(last - 1))) {
      instruction.set(last, instruction.operand(last - 1));
      instruction.set(last - 1, second);
    }
    int bytes = opcode.traits().memoryBytes(instruction.size());
    if (instruction.operand(last) instanceof Register operand && bytes > 0) {
      Memory place = places.get(operand);
      if (place != null && bytes <= operand.bytes()) {
        instruction.set(last, place);
      }
    }
  }

  private Register temporary(Register spilled, Map<Register, Register> names) {
    Register temporary = names.get(spilled);
    if (temporary == null) {
      temporary = Register.virtual(spilled.bank(), spilled.bytes());
      temporaries.add(temporary);
      names.put(spilled, temporary);
    }
    return temporary;
  }
}
