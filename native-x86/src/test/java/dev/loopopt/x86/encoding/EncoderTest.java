package dev.loopopt.x86.encoding;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.github.icedland.iced.x86.MemorySize;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.dec.Decoder;
import com.github.icedland.iced.x86.fmt.StringOutput;
import com.github.icedland.iced.x86.fmt.intel.IntelFormatter;
import dev.loopopt.x86.machine.Bank;
import dev.loopopt.x86.machine.ConditionCode;
import dev.loopopt.x86.machine.Form;
import dev.loopopt.x86.machine.Instruction;
import dev.loopopt.x86.machine.Memory;
import dev.loopopt.x86.machine.Opcode;
import dev.loopopt.x86.machine.Operand;
import dev.loopopt.x86.machine.Register;
import dev.loopopt.x86.machine.Traits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Every form, with random registers and addresses, as an independent decoder reads it. */
class EncoderTest {
  private static final Set<Opcode> PSEUDO =
      EnumSet.of(Opcode.LABEL, Opcode.JUMP, Opcode.COPY, Opcode.RETURN);

  /** Mnemonics that differ from the opcode's name in some encoding or size. */
  private static final Map<String, String> ALIASES =
      Map.of(
          "VP(AND|ANDN|OR|XOR)[DQ]", "VP$1",
          "VRNDSCALE(P.)", "VROUND$1",
          "(VINSERT|VEXTRACT)I32X4", "$1I128",
          "CQO", "CDQ",
          "(CMOV|SET)E", "$1");

  private static final int[] DISPLACEMENTS = {0, 1, -128, 127, 128, 64, -192, 8128, 8192, -70000};

  private final Random random = new Random(1);

  @Test
  void everyFormDecodesToItself() {
    for (Opcode opcode : EnumSet.complementOf(EnumSet.copyOf(PSEUDO))) {
      for (int i = 0; i < 60; i++) {
        check(instance(opcode));
      }
    }
  }

  private Instruction instance(Opcode opcode) {
    Traits traits = opcode.traits();
    Form form = opcode.form();
    boolean evex = traits.hasEvex() && (!traits.hasVex() || random.nextBoolean());
    int size = size(opcode, evex);
    boolean scattered = opcode.name().matches("VP(GATHER|SCATTER).*");
    boolean needsMemory =
        scattered || opcode.name().matches(".*_STORE.*|LEA|PREFETCHT0|VPMASKMOV.|VMOVS[SD]");
    // Gathers need distinct registers.
    List<Integer> vectors = new ArrayList<>(IntStream.range(0, evex ? 32 : 16).boxed().toList());
    Collections.shuffle(vectors, random);
    Operand[] operands = new Operand[form.count()];
    for (int i = 0; i < operands.length; i++) {
      Bank bank = form.bank(i);
      boolean mayBeMemory = traits.memoryBytes(size) > 0 && random.nextBoolean();
      if (i == form.memory() && (needsMemory || mayBeMemory)) {
        operands[i] = address(scattered ? register(Bank.VECTOR, vectors.getLast()) : null);
      } else {
        int count = bank == Bank.MASK ? 8 : 16;
        operands[i] = register(bank, bank == Bank.VECTOR ? vectors.get(i) : random.nextInt(count));
      }
    }
    int immediate =
        switch (traits.immediate()) {
          case CONDITION -> ConditionCode.EQUAL.number();
          case BYTE -> 2 + random.nextInt(100);
          default -> DISPLACEMENTS[random.nextInt(DISPLACEMENTS.length)];
        };
    Instruction instruction = new Instruction(opcode, size, operands).withImmediate(immediate);
    boolean maskable = traits.maskedLane() > 0 && random.nextBoolean();
    if (evex && (scattered || maskable)) {
      instruction.withMask(
          register(Bank.MASK, 1 + random.nextInt(7)), maskable && random.nextBoolean());
    }
    return instruction;
  }

  private int size(Opcode opcode, boolean evex) {
    String name = opcode.name();
    if (name.matches("K.*|PREFETCHT0|PUSH|POP|SET|RET|MOV_STORE_.*")) {
      return 4;
    } else if (!name.startsWith("V")) {
      return 4 << random.nextInt(2);
    } else if (name.matches(
        "V(MOV[DQ](_.*)?|ZEROUPPER|CVT.*SI.*|(MOV|ADD|SUB|MUL|DIV|SQRT|UCOMI|FMADD231)S[SD].*)")) {
      return 16;
    }
    int least = name.endsWith("64X4") ? 64 : name.matches(".*I128|VPERM[DQ]") ? 32 : 16;
    return Math.max(least, 16 << random.nextInt(evex ? 3 : 2));
  }

  private Memory address(@Nullable Register vectorIndex) {
    int number = random.nextInt(16);
    Register index =
        vectorIndex != null || number == Register.RSP ? vectorIndex : Register.fixed(number);
    return new Memory.Indexed(
        Register.fixed(random.nextInt(16)),
        index,
        index == null ? 1 : 1 << random.nextInt(4),
        DISPLACEMENTS[random.nextInt(DISPLACEMENTS.length)]);
  }

  private static Register register(Bank bank, int number) {
    Register register = Register.virtual(bank, 16);
    register.assign(number);
    return register;
  }

  private static void check(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    byte[] bytes = new Encoder(instruction).bytes();
    var decoded = new Decoder(64, bytes).decode();
    IntelFormatter formatter = new IntelFormatter();
    formatter.getOptions().setUsePseudoOps(false);
    StringOutput text = new StringOutput();
    formatter.format(decoded, text);
    String what = opcode + " as " + HexFormat.of().formatHex(bytes) + ": " + text;
    assertEquals(mnemonic(opcode.name()), mnemonic(text.toString()), what);
    assertEquals(bytes.length, decoded.getLength(), what);
    Register mask = instruction.mask();
    assertEquals(
        mask == null ? 0 : mask.number(),
        mask == null ? decoded.getOpMask() : number(decoded.getOpMask()),
        what);
    assertEquals(instruction.isZeroing(), decoded.getZeroingMasking(), what);
    int explicit = opcode.form().count() - implicitOperands(opcode.form());
    for (int i = 0; i < explicit; i++) {
      // The manual lists the operands of TEST the other way round.
      int position = opcode == Opcode.TEST ? 1 - i : i + implicitOperands(opcode.form());
      Operand operand = instruction.operand(position);
      if (operand instanceof Memory.Indexed address) {
        Register index = address.index();
        assertEquals(OpKind.MEMORY, decoded.getOpKind(i), what);
        assertEquals(address.base().number(), number(decoded.getMemoryBase()), what);
        assertEquals(index == null ? -1 : index.number(), number(decoded.getMemoryIndex()), what);
        assertEquals(address.scale(), decoded.getMemoryIndexScale(), what);
        assertEquals(address.displacement(), decoded.getMemoryDisplacement64(), what);
        int covered = opcode == Opcode.LEA ? 0 : opcode.traits().memoryBytes(instruction.size());
        assertEquals(covered, MemorySize.getSize(decoded.getMemorySize()), what);
      } else if (operand instanceof Register register) {
        assertEquals(register.number(), number(decoded.getOpRegister(i)), what);
      }
    }
    if (decoded.getOpCount() > explicit) {
      assertEquals(instruction.immediate(), (int) decoded.getImmediate(explicit), what);
    }
  }

  private static int implicitOperands(Form form) {
    return EnumSet.of(Form.G_EXTEND, Form.G_DIVIDE, Form.G_MULTIPLY).contains(form) ? 2 : 0;
  }

  private static String mnemonic(String text) {
    String name = text.toUpperCase(Locale.ROOT).replaceAll("[ _].*", "");
    for (Map.Entry<String, String> alias : ALIASES.entrySet()) {
      name = name.replaceAll("^" + alias.getKey() + "$", alias.getValue());
    }
    return name;
  }

  /** The number of one of the decoder's registers, or -1 for none. */
  private static int number(int register) {
    if (register == com.github.icedland.iced.x86.Register.NONE) {
      return -1;
    }
    int full = com.github.icedland.iced.x86.Register.getFullRegister(register);
    return com.github.icedland.iced.x86.Register.getNumber(full);
  }
}
