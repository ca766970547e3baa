package dev.loopopt.bytecode.emit;

import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.InstructionAdapter;

/**
 * Changes the type of the value on top of the stack. A narrow value is held as an {@code int},
 * already extended as its type says.
 */
final class Conversions {
  private Conversions() {}

  /** The JVM's arithmetic type that holds the type's values. */
  static Prim onStack(Prim type) {
    return type.bits() < Integer.SIZE ? Prim.INT : type;
  }

  /** The integer type of the same width. */
  static Prim integerLike(Prim type) {
    return type == Prim.FLOAT ? Prim.INT : type == Prim.DOUBLE ? Prim.LONG : type;
  }

  static void convert(InstructionAdapter code, Prim from, Prim to) {
    code.cast(Erasure.asm(onStack(from)), Erasure.asm(onStack(to)));
    boolean fits = !from.isFloating() && to.min() <= from.min() && from.max() <= to.max();
    if (fits || onStack(to) == to) {
      return;
    }
    if (to == Prim.BOOL || to == Prim.UBYTE) {
      code.iconst((int) to.max());
      code.visitInsn(Opcodes.IAND);
    } else {
      code.cast(org.objectweb.asm.Type.INT_TYPE, Erasure.asm(to));
    }
  }

  static void reinterpret(InstructionAdapter code, Prim from, Prim to) {
    if (from.isFloating() == to.isFloating()) {
      convert(code, from, to);
      return;
    }
    String name =
        switch (to) {
          case FLOAT -> "intBitsToFloat";
          case DOUBLE -> "longBitsToDouble";
          case INT -> "floatToRawIntBits";
          default -> "doubleToRawLongBits";
        };
    String descriptor = "(" + Erasure.descriptor(from) + ")" + Erasure.descriptor(to);
    code.invokestatic(Yields.box(to.isFloating() ? to : from), name, descriptor, false);
  }

  /** Before a value leaves through a Java signature, which has no unsigned byte. */
  static void toJava(InstructionAdapter code, Type type) {
    if (type == Prim.UBYTE) {
      convert(code, Prim.UBYTE, Prim.BYTE);
    }
  }

  /** Undoes {@link #toJava}. */
  static void fromJava(InstructionAdapter code, Type type) {
    if (type == Prim.UBYTE) {
      convert(code, Prim.BYTE, Prim.UBYTE);
    }
  }
}
