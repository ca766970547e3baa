package dev.loopopt.bytecode.emit;

import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.function.IntConsumer;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.InstructionAdapter;

/** How a method returns a routine's yields. Packing and unpacking never branch. */
public final class Yields {
  private Yields() {}

  /**
   * The return type: {@code void}, the erased type of a single value, a {@code long[]} of {@link
   * dev.loopopt.ir.Const#bits}, or an {@code Object[]} of boxes when any value is a reference.
   */
  public static Class<?> carrier(List<Type> types) {
    if (types.size() < 2) {
      return types.isEmpty() ? void.class : Erasure.javaClass(types.get(0));
    }
    for (Type type : types) {
      if (type.isReference()) {
        return Object[].class;
      }
    }
    return long[].class;
  }

  /** Replaces the carrier on the stack by one of its values, with its erased type. */
  public static void unpack(MethodVisitor method, List<Type> types, int position) {
    InstructionAdapter code = new InstructionAdapter(method);
    Type type = types.get(position);
    if (types.size() > 1) {
      code.iconst(position);
      if (carrier(types) == long[].class) {
        code.visitInsn(Opcodes.LALOAD);
        fromBits(code, type.lane());
      } else {
        code.visitInsn(Opcodes.AALOAD);
        unbox(code, type);
      }
    }
    Conversions.fromJava(code, type);
  }

  /** Pushes the carrier of the values that {@code push} pushes by position. */
  static void pack(InstructionAdapter code, List<Type> types, IntConsumer push) {
    if (types.size() < 2) {
      if (!types.isEmpty()) {
        push.accept(0);
        Conversions.toJava(code, types.get(0));
      }
      return;
    }
    fill(code, carrier(types).getComponentType(), types, push);
  }

  /** Pushes an {@code Object[]} of the values that {@code push} pushes by position. */
  static void box(InstructionAdapter code, List<Type> types, IntConsumer push) {
    fill(code, Object.class, types, push);
  }

  private static void fill(
      InstructionAdapter code, Class<?> element, List<Type> types, IntConsumer push) {
    code.iconst(types.size());
    code.newarray(org.objectweb.asm.Type.getType(element));
    for (int i = 0; i < types.size(); i++) {
      code.dup();
      code.iconst(i);
      push.accept(i);
      if (element == long.class) {
        toBits(code, types.get(i).lane());
      } else if (types.get(i) instanceof Prim prim) {
        Conversions.toJava(code, prim);
        String box = box(prim);
        code.invokestatic(box, "valueOf", "(" + Erasure.descriptor(prim) + ")L" + box + ";", false);
      }
      code.astore(org.objectweb.asm.Type.getType(element));
    }
  }

  private static void toBits(InstructionAdapter code, Prim type) {
    Prim integer = Conversions.integerLike(type);
    Conversions.reinterpret(code, type, integer);
    Conversions.convert(code, integer, Prim.LONG);
  }

  private static void fromBits(InstructionAdapter code, Prim type) {
    Prim integer = Conversions.integerLike(type);
    Conversions.convert(code, Prim.LONG, integer);
    Conversions.reinterpret(code, integer, type);
  }

  /** Replaces the {@code Object} on the stack by its value, with the erased type. */
  static void unbox(InstructionAdapter code, Type type) {
    if (type instanceof Prim prim) {
      code.visitTypeInsn(Opcodes.CHECKCAST, box(prim));
      String getter = prim.javaClass().getName() + "Value";
      code.invokevirtual(box(prim), getter, "()" + Erasure.descriptor(prim), false);
    } else {
      Erasure.restore(code, type);
    }
  }

  /** The internal name of the type's wrapper class. */
  static String box(Prim type) {
    return org.objectweb.asm.Type.getInternalName(
        MethodType.methodType(type.javaClass()).wrap().returnType());
  }
}
