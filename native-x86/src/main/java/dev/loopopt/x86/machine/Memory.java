package dev.loopopt.x86.machine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operand in memory. */
public sealed interface Memory extends Operand {
  /** {@code base + index * scale + displacement}. The index of a gather or scatter is a vector. */
  record Indexed(Register base, @Nullable Register index, int scale, int displacement)
      implements Memory {
    public static Indexed at(int base, int displacement) {
      return new Indexed(Register.fixed(base), null, 1, displacement);
    }

    List<Register> registers() {
      return index == null ? List.of(base) : List.of(base, index);
    }
  }

  /** A place in the frame, at an offset from the stack pointer. */
  record Slot(int offset) implements Memory {}

  /** The eight-byte argument at this position among those that the caller put on the stack. */
  record Argument(int position) implements Memory {}

  /** Read-only data that follows the code. */
  final class Constant implements Memory {
    private final byte[] data;

    public Constant(byte[] data) {
      this.data = data.clone();
    }

    public byte[] data() {
      return data.clone();
    }
  }
}
