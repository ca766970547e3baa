package dev.loopopt.x86.allocation;

import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.x86.machine.Bank;
import dev.loopopt.x86.machine.Instruction;
import dev.loopopt.x86.machine.Memory;
import dev.loopopt.x86.machine.Opcode;
import dev.loopopt.x86.machine.Register;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The stack frame, and the prologue and epilogue of the System V calling convention. */
final class Frame {
  /** Nothing checks the stack, so frames stay well inside the 80 KB that HotSpot keeps free. */
  private static final int MAX_BYTES = 32 * 1024;

  private static final List<Integer> CALLEE_SAVED =
      List.of(Register.RBX, Register.RBP, 12, 13, 14, 15);

  private int bytes;
  private int alignment = 8;
  private final List<Integer> saved = new ArrayList<>();

  Memory slot(int size) {
    int offset = bytes + (-bytes & (size - 1));
    bytes = offset + size;
    alignment = Math.max(alignment, size);
    if (bytes > MAX_BYTES) {
      throw new Declined(Cause.LIMIT, "machine code with too many live values", 0);
    }
    return new Memory.Slot(offset);
  }

  /** Whether {@code rbp} must remember the stack pointer, which is rounded down for vectors. */
  boolean isRealigned() {
    return alignment > 16;
  }

  /** Replaces what is not yet a real instruction or operand in allocated code. */
  List<Instruction> complete(List<Instruction> code) {
    findSaved(code);
    List<Instruction> out = new ArrayList<>(code.size());
    enter(out);
    for (Instruction instruction : code) {
      if (instruction.opcode() == Opcode.RETURN) {
        leave(out);
      } else if (instruction.opcode() != Opcode.COPY) {
        out.add(resolve(instruction));
      } else if (instruction.register(0).number() != instruction.register(1).number()) {
        out.add(instruction.asMove());
      }
    }
    return out;
  }

  private void findSaved(List<Instruction> code) {
    BitSet written = new BitSet();
    written.set(Register.RBP, isRealigned());
    for (Instruction instruction : code) {
      for (Register register : instruction.writes()) {
        if (register.bank() == Bank.GENERAL) {
          written.set(register.number());
        }
      }
    }
    for (int number : CALLEE_SAVED) {
      if (written.get(number)) {
        saved.add(number);
      }
    }
  }

  private void enter(List<Instruction> out) {
    for (int number : saved) {
      out.add(new Instruction(Opcode.PUSH, 4, Register.fixed(number)));
    }
    if (isRealigned()) {
      out.add(move(Register.RBP, Register.RSP));
      out.add(onStackPointer(Opcode.AND_CONSTANT, -alignment));
      bytes += -bytes & (alignment - 1);
    }
    if (bytes > 0) {
      out.add(onStackPointer(Opcode.ADD_CONSTANT, -bytes));
    }
  }

  private void leave(List<Instruction> out) {
    if (isRealigned()) {
      out.add(move(Register.RSP, Register.RBP));
    } else if (bytes > 0) {
      out.add(onStackPointer(Opcode.ADD_CONSTANT, bytes));
    }
    for (int number : saved.reversed()) {
      out.add(new Instruction(Opcode.POP, 4, Register.fixed(number)));
    }
    out.add(new Instruction(Opcode.VZEROUPPER, 16));
    out.add(new Instruction(Opcode.RET, 4));
  }

  private Instruction resolve(Instruction instruction) {
    for (int i = 0; i < instruction.count(); i++) {
      if (instruction.operand(i) instanceof Memory.Slot slot) {
        instruction.set(i, Memory.Indexed.at(Register.RSP, slot.offset()));
      } else if (instruction.operand(i) instanceof Memory.Argument argument) {
        int above = 8 * (saved.size() + 1 + argument.position());
        instruction.set(
            i,
            isRealigned()
                ? Memory.Indexed.at(Register.RBP, above)
                : Memory.Indexed.at(Register.RSP, bytes + above));
      }
    }
    return instruction;
  }

  private static Instruction move(int to, int from) {
    return new Instruction(Opcode.MOV, 8, Register.fixed(to), Register.fixed(from));
  }

  private static Instruction onStackPointer(Opcode opcode, int value) {
    return new Instruction(opcode, 8, Register.fixed(Register.RSP)).withImmediate(value);
  }
}
