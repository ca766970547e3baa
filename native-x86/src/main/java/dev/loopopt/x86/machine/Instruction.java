package dev.loopopt.x86.machine;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One instruction, label or jump. Allocation rewrites its operands in place. */
public final class Instruction {
  private final Opcode opcode;
  private final int size;
  private final Operand[] operands;
  private int immediate;
  private @Nullable Register mask;
  private boolean zeroing;
  private @Nullable Label label;
  private @Nullable ConditionCode condition;
  private float frequency = 1;

  /**
   * Takes the operands that the opcode's {@link Form} lists.
   *
   * @param size the bytes in the widest vector operand, or else in the general ones
   */
  public Instruction(Opcode opcode, int size, Operand... operands) {
    this.opcode = opcode;
    this.size = size;
    this.operands = operands;
  }

  /** Moves a whole register, from or to memory or another register of its bank. */
  public static Instruction move(Operand to, Operand from) {
    if (to instanceof Register register) {
      return from instanceof Register
          ? new Instruction(Opcode.COPY, register.bytes(), to, from)
          : sized(register, Opcode.MOV, Opcode.VMOVUPS, Opcode.KMOVQ, to, from);
    }
    return sized(
        (Register) from, Opcode.MOV_STORE, Opcode.VMOVUPS_STORE, Opcode.KMOVQ_STORE, to, from);
  }

  /** The real instruction for a {@link Opcode#COPY}. */
  public Instruction asMove() {
    return sized(register(0), Opcode.MOV, Opcode.VMOVUPS, Opcode.KMOVQ, operands);
  }

  private static Instruction sized(
      Register register, Opcode general, Opcode vector, Opcode masks, Operand... operands) {
    Bank bank = register.bank();
    Opcode opcode = bank == Bank.GENERAL ? general : bank == Bank.VECTOR ? vector : masks;
    return new Instruction(opcode, register.bytes(), operands);
  }

  public static Instruction mark(Label label) {
    Instruction mark = new Instruction(Opcode.LABEL, 0);
    mark.label = label;
    return mark;
  }

  /** Jumps if the condition holds, or always if there is none. */
  public static Instruction jump(@Nullable ConditionCode condition, Label target) {
    Instruction jump = new Instruction(Opcode.JUMP, 0);
    jump.label = target;
    jump.condition = condition;
    return jump;
  }

  public Instruction withImmediate(int value) {
    immediate = value;
    return this;
  }

  /** Lanes outside the mask become zero, or else keep what the destination held. */
  public Instruction withMask(Register register, boolean zeroes) {
    mask = register;
    zeroing = zeroes;
    return this;
  }

  /** Sets how often this is expected to run in one call. */
  public Instruction withFrequency(float expected) {
    frequency = expected;
    return this;
  }

  public Opcode opcode() {
    return opcode;
  }

  public int size() {
    return size;
  }

  public int count() {
    return operands.length;
  }

  public Operand operand(int position) {
    return operands[position];
  }

  public Register register(int position) {
    return (Register) operands[position];
  }

  public void set(int position, Operand operand) {
    operands[position] = operand;
  }

  public int immediate() {
    return immediate;
  }

  public @Nullable Register mask() {
    return mask;
  }

  public boolean isZeroing() {
    return zeroing;
  }

  public Label label() {
    return Objects.requireNonNull(label);
  }

  public @Nullable ConditionCode condition() {
    return condition;
  }

  public float frequency() {
    return frequency;
  }

  /** Whether the next instruction can run after this one. */
  public boolean fallsThrough() {
    return opcode == Opcode.JUMP
        ? condition != null
        : opcode != Opcode.RETURN && opcode != Opcode.RET;
  }

  public List<Register> reads() {
    List<Register> found = new ArrayList<>(4);
    boolean merges = mask != null && !zeroing;
    for (int i = 0; i < operands.length; i++) {
      if (operands[i] instanceof Memory.Indexed address) {
        found.addAll(address.registers());
      } else if (operands[i] instanceof Register register
          && (opcode.form().reads(i) || (merges && register.bank() == Bank.VECTOR))) {
        found.add(register);
      }
    }
    if (mask != null) {
      found.add(mask);
    }
    return found;
  }

  public List<Register> writes() {
    List<Register> found = new ArrayList<>(1);
    for (int i = 0; i < operands.length && opcode.form().writes(i); i++) {
      found.add(register(i));
    }
    return found;
  }

  /** Replaces each register that is a key. */
  public void rename(Map<Register, Register> names) {
    for (int i = 0; i < operands.length; i++) {
      if (operands[i] instanceof Register register) {
        operands[i] = names.getOrDefault(register, register);
      } else if (operands[i] instanceof Memory.Indexed address) {
        Register index = address.index();
        operands[i] =
            new Memory.Indexed(
                names.getOrDefault(address.base(), address.base()),
                index == null ? null : names.getOrDefault(index, index),
                address.scale(),
                address.displacement());
      }
    }
    if (mask != null) {
      mask = names.getOrDefault(mask, mask);
    }
  }
}
