package dev.loopopt.agent.load;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Guesses from raw bytecode what a method's loops do. A loop is the span of a backward jump. A
 * wrong guess costs only time.
 */
final class CodeScan {
  /** By opcode, an instruction's bytes as a digit, or 0 where the operands decide. */
  private static final byte[] LENGTHS =
      ("1111111111111111232332222211111111111111111111111111112222211111111111"
              + "1111111111111111111111111111111111111111111111111111111111111131111111"
              + "11111111111113333333333333333200111111333333355323113311043355")
          .getBytes(StandardCharsets.ISO_8859_1);

  private static final int ILOAD_0 = 26;
  private static final int WIDE = 196;

  private static final int NUMERIC_LOAD = 1;
  private static final int CHAR_ARRAY = 2;
  private static final int ARITHMETIC = 4;
  private static final int FLOATING = 8;
  private static final int INDEXED_CALL = 16;
  private static final int WALKS = 32;
  private static final int NUMERIC_STORE = 64;
  private static final int MULTIPLICATION = 128;

  /** Allocates, or stores into a field or an array of references, as parsers and tables do. */
  private static final int BOOKKEEPING = 256;

  /** A mask or a remainder, with which an index can circle an array for ever. */
  private static final int WRAPPING = 512;

  private static final int ARRAYS = NUMERIC_LOAD | NUMERIC_STORE | CHAR_ARRAY;

  /** Any nest in a class this small is cheap to give sites. */
  private static final int TINY_CLASS_BYTES = 8000;

  /**
   * A longer method that does only integer work is more often a codec or a parser than a kernel.
   */
  private static final int FOCUSED_METHOD_BYTES = 900;

  private final byte[] bytes;
  private final int start;
  private final int end;

  /** For each backward jump's target, the last jump to it. */
  private final TreeMap<Integer, Integer> loops = new TreeMap<>();

  private boolean hasTailCall;

  private CodeScan(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
  }

  /** Scans the code between two offsets. Returns null if it has no loop and no tail call. */
  static @Nullable CodeScan ofLoops(
      byte[] bytes, int start, int end, ClassScan owner, int signature) {
    CodeScan scan = null;
    for (int at = start; at < end; at += length(bytes, start, at)) {
      int opcode = bytes[at] & 255;
      boolean jumps =
          (opcode >= Opcodes.IFEQ && opcode <= Opcodes.GOTO)
              || opcode == Opcodes.IFNULL
              || opcode == Opcodes.IFNONNULL;
      if (jumps && bytes[at + 1] < 0) {
        scan = scan == null ? new CodeScan(bytes, start, end) : scan;
        scan.loops.put(at + (bytes[at + 1] << 8 | (bytes[at + 2] & 255)), at);
      } else if (opcode >= Opcodes.INVOKEVIRTUAL
          && opcode <= Opcodes.INVOKESTATIC
          && mayReturn(bytes[at + 3] & 255)
          && owner.refersTo((bytes[at + 1] & 255) << 8 | (bytes[at + 2] & 255), signature)) {
        scan = scan == null ? new CodeScan(bytes, start, end) : scan;
        scan.hasTailCall = true;
      }
    }
    return scan;
  }

  private static boolean mayReturn(int opcode) {
    return opcode == Opcodes.GOTO || (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN);
  }

  boolean hasTailCall() {
    return hasTailCall;
  }

  MethodShape shape(int position, String name) {
    // Only recursion that merely computes becomes a loop by default.
    boolean works =
        hasTailCall && (traits(start, end) & (ARITHMETIC | ARRAYS | BOOKKEEPING)) == ARITHMETIC;
    boolean numeric = false;
    boolean brief = true;
    int outerEnd = -1;
    for (Map.Entry<Integer, Integer> loop : loops.entrySet()) {
      boolean nested = loop.getKey() < outerEnd;
      outerEnd = Math.max(outerEnd, loop.getValue());
      int traits = traits(loop.getKey(), loop.getValue());
      works |= (traits & (ARRAYS | ARITHMETIC | INDEXED_CALL)) != 0;
      numeric |= (traits & FLOATING) != 0 || (nested && isIntegerKernel(traits));
      brief &= !nested && (traits & WALKS) != 0;
    }
    // An initializer runs once, and typically fills a small table.
    return new MethodShape(
        position, name, end - start, works, numeric && !name.equals("<clinit>"), brief);
  }

  private boolean isIntegerKernel(int traits) {
    if ((traits & BOOKKEEPING) != 0 || (traits & ARITHMETIC) == 0) {
      return false;
    } else if (bytes.length < TINY_CLASS_BYTES) {
      return (traits & ARRAYS) != 0;
    }
    return end - start < FOCUSED_METHOD_BYTES
        && (traits & NUMERIC_LOAD) != 0
        && (traits & (NUMERIC_STORE | MULTIPLICATION)) != 0;
  }

  private int traits(int from, int to) {
    int traits = 0;
    long counters = 0;
    long indices = 0;
    int loaded = -1;
    for (int at = from; at < to; at += length(bytes, start, at)) {
      int opcode = bytes[at] & 255;
      boolean calls = opcode >= Opcodes.INVOKEVIRTUAL && opcode <= Opcodes.INVOKEINTERFACE;
      if (loaded >= 0 && (calls || (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD))) {
        indices |= 1L << loaded;
        traits |= calls ? INDEXED_CALL : 0;
      }
      counters |= opcode == Opcodes.IINC ? 1L << bytes[at + 1] : 0;
      traits |= trait(opcode);
      boolean shortLoad = opcode >= ILOAD_0 && opcode < ILOAD_0 + 4;
      loaded = opcode == Opcodes.ILOAD ? bytes[at + 1] & 255 : shortLoad ? opcode - ILOAD_0 : -1;
    }
    boolean offsetIndex = counters != 0 && (traits & ARRAYS) != 0 && (traits & WRAPPING) == 0;
    return traits | ((counters & indices) != 0 || offsetIndex ? WALKS : 0);
  }

  private static int trait(int opcode) {
    return switch (opcode) {
      case Opcodes.IMUL, Opcodes.LMUL -> ARITHMETIC | MULTIPLICATION;
      case Opcodes.CALOAD, Opcodes.CASTORE -> CHAR_ARRAY;
      case Opcodes.IAND, Opcodes.IREM, Opcodes.LAND, Opcodes.LREM -> ARITHMETIC | WRAPPING;
      case Opcodes.FCMPL, Opcodes.FCMPG, Opcodes.DCMPL, Opcodes.DCMPG -> ARITHMETIC;
      case Opcodes.AALOAD -> 0;
      case Opcodes.AASTORE, Opcodes.PUTFIELD, Opcodes.NEW, Opcodes.NEWARRAY, Opcodes.ANEWARRAY ->
          BOOKKEEPING;
      default -> traitOfRange(opcode);
    };
  }

  private static int traitOfRange(int opcode) {
    if (opcode >= Opcodes.IADD && opcode <= Opcodes.DNEG) {
      // These come in fours: int, long, float, double.
      return (opcode - Opcodes.IADD) % 4 < 2 ? ARITHMETIC : ARITHMETIC | FLOATING;
    } else if (opcode >= Opcodes.ISHL && opcode <= Opcodes.LXOR) {
      return ARITHMETIC;
    } else if (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD) {
      return NUMERIC_LOAD;
    }
    return opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE ? NUMERIC_STORE : 0;
  }

  private static int length(byte[] bytes, int start, int at) {
    int length = LENGTHS[bytes[at] & 255] - '0';
    return length > 0 ? length : variableLength(bytes, start, at);
  }

  private static int variableLength(byte[] bytes, int start, int at) {
    int opcode = bytes[at] & 255;
    if (opcode == WIDE) {
      return (bytes[at + 1] & 255) == Opcodes.IINC ? 6 : 4;
    }
    int table = at + 4 - (at - start) % 4;
    int size =
        opcode == Opcodes.TABLESWITCH
            ? 16 + 4 * (s4(bytes, table + 8) - s4(bytes, table + 4))
            : 8 + 8 * s4(bytes, table + 4);
    // The JVM has not checked these bytes yet, and the scan must move on whatever they hold.
    return table - at + Math.max(size, 0);
  }

  static int s4(byte[] bytes, int at) {
    int high = bytes[at] << 8 | (bytes[at + 1] & 255);
    return high << 16 | (bytes[at + 2] & 255) << 8 | (bytes[at + 3] & 255);
  }
}
