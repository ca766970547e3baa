package dev.loopopt.x86.encoding;

import dev.loopopt.x86.machine.Instruction;
import dev.loopopt.x86.machine.Label;
import dev.loopopt.x86.machine.Opcode;
import java.util.ArrayList;
import java.util.List;

/**
 * Moves the arms that seldom run behind all other code. It comes after allocation, which needs each
 * loop in one piece.
 */
final class RareArms {
  private RareArms() {}

  static List<Instruction> moveAside(List<Instruction> code) {
    List<Instruction> straight = new ArrayList<>(code.size());
    List<Instruction> aside = new ArrayList<>();
    Label join = null;
    for (Instruction instruction : code) {
      if (join == null && instruction.opcode() == Opcode.LABEL) {
        join = instruction.label().join();
      }
      (join == null ? straight : aside).add(instruction);
      if (instruction.opcode() == Opcode.JUMP && instruction.label() == join) {
        join = null;
      }
    }
    straight.addAll(aside);
    return straight;
  }
}
