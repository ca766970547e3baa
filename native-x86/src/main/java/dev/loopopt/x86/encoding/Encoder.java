package dev.loopopt.x86.encoding;

import dev.loopopt.x86.machine.Bank;
import dev.loopopt.x86.machine.Form;
import dev.loopopt.x86.machine.Instruction;
import dev.loopopt.x86.machine.Memory;
import dev.loopopt.x86.machine.Operand;
import dev.loopopt.x86.machine.Register;
import dev.loopopt.x86.machine.Traits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The bytes of one instruction: legacy, VEX, or EVEX where VEX cannot express it. */
final class Encoder {
  private static final int LONGEST = 15;

  private final Instruction instruction;
  private final Traits traits;
  private final byte[] bytes = new byte[LONGEST];
  private int length;
  private int constantAt = -1;

  private final int reg;
  private final int vvvv;
  private final @Nullable Operand rm;

  /** The register in the r/m field or the opcode, or the base of the address. */
  private int base;

  private int index;
  private boolean vectorIndex;

  Encoder(Instruction instruction) {
    this.instruction = instruction;
    this.traits = instruction.opcode().traits();
    Form form = instruction.opcode().form();
    reg = traits.digit() >= 0 ? traits.digit() : number('R');
    vvvv = number('V');
    rm = form.memory() < 0 ? null : instruction.operand(form.memory());
    if (rm instanceof Memory.Indexed address) {
      Register indexRegister = address.index();
      base = address.base().number();
      index = indexRegister == null ? 0 : indexRegister.number();
      vectorIndex = indexRegister != null && indexRegister.bank() == Bank.VECTOR;
    } else {
      base = rm instanceof Register register ? register.number() : number('O');
    }
    encode(form);
  }

  byte[] bytes() {
    return Arrays.copyOf(bytes, length);
  }

  /** The constant that the instruction reads, if any. */
  Memory.@Nullable Constant constant() {
    return rm instanceof Memory.Constant constant ? constant : null;
  }

  /** Where the distance from the instruction's end to its constant belongs. */
  int constantAt() {
    return constantAt;
  }

  private int number(char field) {
    int position = instruction.opcode().form().position(field);
    return position < 0 ? 0 : instruction.register(position).number();
  }

  private void encode(Form form) {
    boolean needsEvex =
        instruction.size() == 64 || instruction.mask() != null || (reg | vvvv | base | index) > 15;
    boolean evex = needsEvex || (traits.hasEvex() && !traits.hasVex());
    if (evex) {
      evexPrefix();
    } else if (traits.hasVex()) {
      vexPrefix();
    } else {
      legacyPrefix();
    }
    int value = instruction.immediate();
    Traits.Immediate immediate = traits.immediate();
    int code = traits.code() + (form == Form.G_IN_OPCODE ? base & 7 : 0);
    if (immediate == Traits.Immediate.CONDITION) {
      code += value;
    } else if (immediate == Traits.Immediate.SHORTEST) {
      immediate = value == (byte) value ? Traits.Immediate.BYTE : Traits.Immediate.INT;
      code += immediate == Traits.Immediate.BYTE ? 2 : 0;
    }
    put(code);
    if (rm != null) {
      // EVEX counts a short displacement in units of the operand.
      modRm(evex && rm instanceof Memory ? traits.memoryBytes(instruction.size()) : 1);
    }
    if (immediate == Traits.Immediate.BYTE) {
      put(value);
    } else if (immediate == Traits.Immediate.INT) {
      putInt(value);
    } else if (form == Form.V_VVV) {
      put(number('I') << 4);
    }
  }

  private void legacyPrefix() {
    if (traits.prefix() != 0) {
      put(traits.prefix());
    }
    int rex = wide(false) << 3 | extensions();
    if (rex != 0 || traits.forcesRex()) {
      put(0x40 | rex);
    }
    if (traits.map() != 0) {
      put(0x0F);
    }
  }

  private void vexPrefix() {
    int vectorLength = instruction.size() == 32 || traits.forcesLength() ? 1 : 0;
    int last = (~vvvv & 15) << 3 | vectorLength << 2 | packedPrefix();
    if (traits.map() == 1 && wide(false) == 0 && (extensions() & 3) == 0) {
      put(0xC5);
      put((~reg & 8) << 4 | last);
    } else {
      put(0xC4);
      put((~extensions() & 7) << 5 | traits.map());
      put(wide(false) << 7 | last);
    }
  }

  private void evexPrefix() {
    if (!traits.hasEvex()) {
      throw new IllegalArgumentException(instruction.opcode() + " has no EVEX form");
    }
    Register mask = instruction.mask();
    int extensions = extensions() | (base & 16) >> 3;
    int highV = (vectorIndex ? index : vvvv) & 16;
    put(0x62);
    put((~extensions & 7) << 5 | (~reg & 16) | traits.map());
    put(wide(true) << 7 | (~vvvv & 15) << 3 | 4 | packedPrefix());
    put(
        (instruction.isZeroing() ? 0x80 : 0)
            | (instruction.size() / 32) << 5
            | (highV ^ 16) >> 1
            | (mask == null ? 0 : mask.number()));
  }

  /** The bits R, X and B. */
  private int extensions() {
    return (reg & 8) >> 1 | (index & 8) >> 2 | (base & 8) >> 3;
  }

  private int wide(boolean evex) {
    return traits.isWide(instruction.size(), evex) ? 1 : 0;
  }

  private int packedPrefix() {
    return switch (traits.prefix()) {
      case 0x66 -> 1;
      case 0xF3 -> 2;
      case 0xF2 -> 3;
      default -> 0;
    };
  }

  private void modRm(int unit) {
    int middle = (reg & 7) << 3;
    if (rm instanceof Memory.Indexed address) {
      address(address, middle, unit);
    } else if (rm instanceof Register) {
      put(0xC0 | middle | (base & 7));
    } else if (rm instanceof Memory.Constant) {
      put(middle | 5);
      constantAt = length;
      putInt(0);
    } else {
      throw new IllegalArgumentException("the frame has not been laid out");
    }
  }

  private void address(Memory.Indexed address, int middle, int unit) {
    int displacement = address.displacement();
    int units = displacement / unit;
    boolean none = displacement == 0 && (base & 7) != Register.RBP;
    boolean small = units * unit == displacement && units == (byte) units;
    int mod = none ? 0 : small ? 0x40 : 0x80;
    if (address.index() != null || (base & 7) == Register.RSP) {
      int scaled = address.index() == null ? Register.RSP : index & 7;
      put(mod | middle | 4);
      put(Integer.numberOfTrailingZeros(address.scale()) << 6 | scaled << 3 | (base & 7));
    } else {
      put(mod | middle | (base & 7));
    }
    if (!small) {
      putInt(displacement);
    } else if (!none) {
      put(units);
    }
  }

  private void put(int value) {
    bytes[length++] = (byte) value;
  }

  private void putInt(int value) {
    for (int shift = 0; shift < 32; shift += 8) {
      put(value >> shift);
    }
  }
}
