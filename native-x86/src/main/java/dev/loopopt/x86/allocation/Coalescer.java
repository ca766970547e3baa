package dev.loopopt.x86.allocation;

import dev.loopopt.x86.machine.Bank;
import dev.loopopt.x86.machine.Instruction;
import dev.loopopt.x86.machine.Opcode;
import dev.loopopt.x86.machine.Register;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Removes copies by merging registers that are never live together, hottest copies first. */
final class Coalescer implements Comparator<Instruction> {
  private final Map<Register, Register> merged = new HashMap<>();

  private Coalescer() {}

  static List<Instruction> coalesce(List<Instruction> code, Bank bank) {
    return new Coalescer().run(code, bank);
  }

  @Override
  public int compare(Instruction a, Instruction b) {
    return Float.compare(b.frequency(), a.frequency());
  }

  private List<Instruction> run(List<Instruction> code, Bank bank) {
    List<Instruction> copies = new ArrayList<>();
    for (Instruction instruction : code) {
      if (instruction.opcode() == Opcode.COPY && instruction.register(0).bank() == bank) {
        copies.add(instruction);
      }
    }
    if (copies.isEmpty()) {
      return code;
    }
    copies.sort(this);
    Liveness liveness = new Liveness(code, bank);
    for (Instruction copy : copies) {
      merge(liveness.of(find(copy.register(0))), liveness.of(find(copy.register(1))));
    }
    for (Map.Entry<Register, Register> entry : merged.entrySet()) {
      entry.setValue(find(entry.getValue()));
    }
    List<Instruction> result = new ArrayList<>(code.size());
    for (Instruction instruction : code) {
      instruction.rename(merged);
      if (instruction.opcode() != Opcode.COPY || instruction.operand(0) != instruction.operand(1)) {
        result.add(instruction);
      }
    }
    return result;
  }

  private void merge(Interval a, Interval b) {
    if (isFree(a.register) && isFree(b.register) && a != b && !a.overlaps(b)) {
      Interval wider = a.register.bytes() >= b.register.bytes() ? a : b;
      Interval other = wider == a ? b : a;
      wider.points.or(other.points);
      merged.put(other.register, wider.register);
    }
  }

  private static boolean isFree(Register register) {
    return !register.isFixed() && register.home() == null;
  }

  private Register find(Register register) {
    Register next = merged.get(register);
    return next == null ? register : find(next);
  }
}
