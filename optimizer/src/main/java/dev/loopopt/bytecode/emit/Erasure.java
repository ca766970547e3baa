package dev.loopopt.bytecode.emit;

import dev.loopopt.ir.Expr;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Type;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * The Java types that hold IR values. They name no application class, so a kernel links from any
 * class loader and verifying it loads nothing.
 */
public final class Erasure {
  private Erasure() {}

  /** Primitives and arrays of them stay; all else is {@code Object} or {@code Object[]}. */
  public static Class<?> javaClass(Type type) {
    if (type instanceof Prim prim) {
      return prim.javaClass();
    } else if (type instanceof Type.Array array) {
      return array.leaf() instanceof Prim ? javaClass(array.element()).arrayType() : Object[].class;
    } else if (type instanceof Type.Instance) {
      return Object.class;
    }
    throw new IllegalArgumentException("bytecode has no " + type);
  }

  /** Whether erasing the type loses nothing. */
  static boolean keeps(Type type) {
    return descriptor(type).equals(javaClass(type).descriptorString());
  }

  static org.objectweb.asm.Type asm(Type type) {
    return org.objectweb.asm.Type.getType(javaClass(type));
  }

  /** The descriptor of the type itself, not erased. */
  public static String descriptor(Type type) {
    if (type instanceof Type.Array array) {
      return "[" + descriptor(array.element());
    }
    return type instanceof Type.Instance instance
        ? "L" + instance.name() + ";"
        : javaClass(type).descriptorString();
  }

  static String descriptor(MethodRef method) {
    StringBuilder text = new StringBuilder("(");
    for (Type param : method.params()) {
      text.append(descriptor(param));
    }
    Type result = method.result();
    return text.append(')').append(result == null ? "V" : descriptor(result)).toString();
  }

  /** The operand of a {@code checkcast} to the type itself. */
  static String internalName(Type type) {
    return type instanceof Type.Instance instance ? instance.name() : descriptor(type);
  }

  /** Gives the {@code Object} on the stack the erased form of an array type. */
  static void restore(MethodVisitor code, Type type) {
    if (type instanceof Type.Array) {
      code.visitTypeInsn(Opcodes.CHECKCAST, javaClass(type).descriptorString());
    }
  }

  /** The erased signature of a routine, whose result is its {@link Yields#carrier}. */
  public static MethodType signature(Routine routine) {
    return signature(types(routine.body().yields()), types(routine.params()));
  }

  static MethodType signature(List<Type> results, List<Type> params) {
    List<Class<?>> classes = new ArrayList<>();
    for (Type param : params) {
      classes.add(javaClass(param));
    }
    return MethodType.methodType(Yields.carrier(results), classes);
  }

  public static List<Type> types(List<? extends Expr> values) {
    List<Type> types = new ArrayList<>();
    for (Expr value : values) {
      types.add(value.type());
    }
    return types;
  }
}
