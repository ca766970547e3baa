package dev.loopopt.x86.allocation;

import dev.loopopt.x86.machine.Instruction;
import dev.loopopt.x86.machine.Opcode;
import dev.loopopt.x86.machine.Register;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * An innermost loop.
 *
 * @param head the position of its label
 * @param latch the position of its jump back
 * @param invariants the registers that it reads and does not write
 */
record InnerLoop(int head, int latch, Set<Register> invariants) {
  static List<InnerLoop> all(List<Instruction> code) {
    List<InnerLoop> loops = new ArrayList<>();
    int head = -1;
    for (int i = 0; i < code.size(); i++) {
      Opcode opcode = code.get(i).opcode();
      if (opcode == Opcode.LABEL && code.get(i).label().headsInnermostLoop()) {
        head = i;
      } else if (opcode == Opcode.JUMP && code.get(i).label().headsInnermostLoop()) {
        loops.add(new InnerLoop(head, i, invariants(code.subList(head, i))));
      }
    }
    return loops;
  }

  private static Set<Register> invariants(List<Instruction> body) {
    Set<Register> read = new LinkedHashSet<>();
    Set<Register> written = new HashSet<>();
    for (Instruction instruction : body) {
      read.addAll(instruction.reads());
      written.addAll(instruction.writes());
    }
    read.removeAll(written);
    return read;
  }
}
