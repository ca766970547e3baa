package dev.loopopt.x86.encoding;

import dev.loopopt.x86.machine.ConditionCode;
import dev.loopopt.x86.machine.Instruction;
import dev.loopopt.x86.machine.Label;
import dev.loopopt.x86.machine.Memory;
import dev.loopopt.x86.machine.Opcode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lays out allocated code: the shortest jumps, aligned loop heads, and the constants. */
public final class Assembler {
  private static final int LOOP_ALIGNMENT = 32;
  private static final int CACHE_LINE = 64;
  private static final int SHORT_JUMP = 2;

  /** The recommended no-operation of each length from one byte up. */
  private static final List<String> NOPS =
      List.of(
          "90",
          "6690",
          "0f1f00",
          "0f1f4000",
          "0f1f440000",
          "660f1f440000",
          "0f1f8000000000",
          "0f1f840000000000",
          "660f1f840000000000");

  private final List<Instruction> code;
  private final @Nullable Encoder[] encoded;
  private final int[] lengths;
  private final int[] offsets;
  private final Map<Label, Integer> labels = new HashMap<>();
  private final Map<Memory.Constant, Integer> constants = new LinkedHashMap<>();

  private Assembler(List<Instruction> code) {
    this.code = code;
    this.encoded = new Encoder[code.size()];
    this.lengths = new int[code.size()];
    this.offsets = new int[code.size() + 1];
  }

  public static MachineCode assemble(List<Instruction> code) {
    return new Assembler(Jumps.shorten(RareArms.moveAside(code))).assemble();
  }

  private MachineCode assemble() {
    for (int i = 0; i < code.size(); i++) {
      Instruction instruction = code.get(i);
      if (instruction.opcode() == Opcode.LABEL) {
        labels.put(instruction.label(), i);
      } else if (instruction.opcode() == Opcode.JUMP) {
        lengths[i] = SHORT_JUMP;
      } else {
        Encoder encoder = new Encoder(instruction);
        encoded[i] = encoder;
        lengths[i] = encoder.bytes().length;
      }
    }
    do {
      place();
    } while (growJumps());
    ByteBuffer image = ByteBuffer.allocate(placeConstants()).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < code.size(); i++) {
      write(i, image);
    }
    for (Map.Entry<Memory.Constant, Integer> constant : constants.entrySet()) {
      image.put(constant.getValue(), constant.getKey().data());
    }
    return new MachineCode(image.array(), offsets[code.size()]);
  }

  /** A label's length is the padding in front of it. */
  private void place() {
    for (int i = 0; i < code.size(); i++) {
      Instruction instruction = code.get(i);
      if (instruction.opcode() == Opcode.LABEL && instruction.label().headsInnermostLoop()) {
        lengths[i] = -offsets[i] & (LOOP_ALIGNMENT - 1);
      }
      offsets[i + 1] = offsets[i] + lengths[i];
    }
  }

  private boolean growJumps() {
    boolean grown = false;
    for (int i = 0; i < code.size(); i++) {
      Instruction jump = code.get(i);
      if (jump.opcode() == Opcode.JUMP
          && lengths[i] == SHORT_JUMP
          && distance(i) != (byte) distance(i)) {
        lengths[i] = jump.condition() == null ? 5 : 6;
        grown = true;
      }
    }
    return grown;
  }

  private int distance(int jump) {
    int label = Objects.requireNonNull(labels.get(code.get(jump).label()));
    return offsets[label + 1] - offsets[jump + 1];
  }

  /** Returns where the last constant ends. */
  private int placeConstants() {
    int end = offsets[code.size()];
    for (Encoder encoder : encoded) {
      Memory.Constant constant = encoder == null ? null : encoder.constant();
      if (constant != null && !constants.containsKey(constant)) {
        int size = constant.data().length;
        end += -end & (Math.min(size, CACHE_LINE) - 1);
        constants.put(constant, end);
        end += size;
      }
    }
    return end;
  }

  private void write(int i, ByteBuffer image) {
    Encoder encoder = encoded[i];
    if (encoder != null) {
      image.put(encoder.bytes());
      Integer constant = constants.get(encoder.constant());
      if (constant != null) {
        image.putInt(offsets[i] + encoder.constantAt(), constant - offsets[i + 1]);
      }
    } else if (code.get(i).opcode() == Opcode.JUMP) {
      writeJump(code.get(i).condition(), lengths[i], distance(i), image);
    } else {
      for (int left = lengths[i]; left > 0; left -= NOPS.size()) {
        image.put(HexFormat.of().parseHex(NOPS.get(Math.min(left, NOPS.size()) - 1)));
      }
    }
  }

  private static void writeJump(
      @Nullable ConditionCode condition, int length, int distance, ByteBuffer image) {
    if (length == SHORT_JUMP) {
      image.put((byte) (condition == null ? 0xEB : 0x70 + condition.number())).put((byte) distance);
    } else if (condition == null) {
      image.put((byte) 0xE9).putInt(distance);
    } else {
      image.put((byte) 0x0F).put((byte) (0x80 + condition.number())).putInt(distance);
    }
  }
}
