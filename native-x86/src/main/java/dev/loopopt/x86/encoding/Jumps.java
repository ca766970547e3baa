package dev.loopopt.x86.encoding;

import dev.loopopt.x86.machine.ConditionCode;
import dev.loopopt.x86.machine.Instruction;
import dev.loopopt.x86.machine.Label;
import dev.loopopt.x86.machine.Opcode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Removes the jumps that became needless when allocation emptied the code between them. */
final class Jumps {
  private Jumps() {}

  static List<Instruction> shorten(List<Instruction> code) {
    return fallThrough(reachable(thread(code)));
  }

  /** A jump to a jump goes to where that one goes. */
  private static List<Instruction> thread(List<Instruction> code) {
    Map<Label, Label> forwards = new HashMap<>();
    for (int i = 0; i + 1 < code.size(); i++) {
      if (code.get(i).opcode() == Opcode.LABEL && isUnconditional(code.get(i + 1))) {
        forwards.put(code.get(i).label(), code.get(i + 1).label());
      }
    }
    List<Instruction> result = new ArrayList<>(code.size());
    for (Instruction instruction : code) {
      Label next = instruction.opcode() == Opcode.JUMP ? forwards.get(instruction.label()) : null;
      result.add(next == null ? instruction : Instruction.jump(instruction.condition(), next));
    }
    return result;
  }

  private static List<Instruction> reachable(List<Instruction> code) {
    Set<Label> targets = new HashSet<>();
    for (Instruction instruction : code) {
      if (instruction.opcode() == Opcode.JUMP) {
        targets.add(instruction.label());
      }
    }
    List<Instruction> result = new ArrayList<>(code.size());
    boolean reached = true;
    for (Instruction instruction : code) {
      boolean isLabel = instruction.opcode() == Opcode.LABEL;
      if (isLabel ? targets.contains(instruction.label()) : reached) {
        result.add(instruction);
        reached = instruction.fallsThrough();
      }
    }
    return result;
  }

  /** Drops a jump to the next instruction, and inverts a branch around a jump. */
  private static List<Instruction> fallThrough(List<Instruction> code) {
    List<Instruction> result = new ArrayList<>(code.size());
    int at = 0;
    while (at < code.size()) {
      Instruction instruction = code.get(at++);
      ConditionCode condition = instruction.condition();
      if (condition != null
          && isUnconditional(code.get(at))
          && startsAt(code, at + 1, instruction.label())) {
        result.add(Instruction.jump(condition.negated(), code.get(at++).label()));
      } else if (instruction.opcode() != Opcode.JUMP || !startsAt(code, at, instruction.label())) {
        result.add(instruction);
      }
    }
    return result;
  }

  private static boolean startsAt(List<Instruction> code, int position, Label label) {
    for (int i = position; i < code.size() && code.get(i).opcode() == Opcode.LABEL; i++) {
      if (code.get(i).label() == label) {
        return true;
      }
    }
    return false;
  }

  private static boolean isUnconditional(Instruction instruction) {
    return instruction.opcode() == Opcode.JUMP && instruction.condition() == null;
  }
}
