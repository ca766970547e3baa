package dev.loopopt.x86.linking;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.L2I;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;

import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Var;
import dev.loopopt.x86.machine.Signature;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * A hidden class whose one method takes a routine's Java arguments and makes the downcall. Adapting
 * the handle with combinators would spin a class for each argument. The class holds the code's
 * segment, so the code lives as long as the method can run.
 */
final class Adapter {
  private static final String NAME = Type.getInternalName(Adapter.class) + "$Call";
  private static final String SEGMENT = Type.getDescriptor(MemorySegment.class);
  private static final String HANDLE = Type.getDescriptor(MethodHandle.class);

  private final Routine routine;
  private final Signature signature;
  private final MethodType type;
  private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);

  Adapter(Routine routine, Signature signature) {
    this.routine = routine;
    this.signature = signature;
    Class<?>[] params = new Class<?>[routine.params().size()];
    for (int i = 0; i < params.length; i++) {
      dev.loopopt.ir.Type param = routine.params().get(i).type();
      params[i] =
          param instanceof dev.loopopt.ir.Type.Array array
              ? array.element().lane().javaClass().arrayType()
              : param.lane().javaClass();
    }
    boolean yields = !routine.body().yields().isEmpty();
    Class<?> result =
        yields ? routine.body().yields().get(0).type().lane().javaClass() : void.class;
    this.type = MethodType.methodType(result, params);
  }

  MethodHandle define(MethodHandle downcall, MemorySegment code) {
    Segments.prepare();
    writer.visit(V17, ACC_FINAL, NAME, null, "java/lang/Object", null);
    writeConstants();
    writeCall(downcall.type());
    try {
      MethodHandles.Lookup lookup =
          MethodHandles.lookup()
              .defineHiddenClassWithClassData(writer.toByteArray(), List.of(downcall, code), true);
      return lookup.findStatic(lookup.lookupClass(), "call", type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(routine.name(), e);
    }
  }

  private void writeConstants() {
    MethodVisitor out = writer.visitMethod(ACC_STATIC, "<clinit>", "()V", null, null);
    writeConstant(out, 0, "DOWNCALL", HANDLE);
    writeConstant(out, 1, "CODE", SEGMENT);
    out.visitInsn(RETURN);
    out.visitMaxs(0, 0);
  }

  private void writeConstant(MethodVisitor out, int index, String name, String descriptor) {
    String handles = Type.getInternalName(MethodHandles.class);
    String lookup = Type.getDescriptor(MethodHandles.Lookup.class);
    String classDataAt = "(" + lookup + "Ljava/lang/String;Ljava/lang/Class;I)Ljava/lang/Object;";
    writer.visitField(ACC_STATIC | ACC_FINAL, name, descriptor, null, null);
    out.visitMethodInsn(INVOKESTATIC, handles, "lookup", "()" + lookup, false);
    out.visitLdcInsn("_");
    out.visitLdcInsn(Type.getType(descriptor));
    out.visitLdcInsn(index);
    out.visitMethodInsn(INVOKESTATIC, handles, "classDataAt", classDataAt, false);
    out.visitTypeInsn(CHECKCAST, Type.getType(descriptor).getInternalName());
    out.visitFieldInsn(PUTSTATIC, NAME, name, descriptor);
  }

  private void writeCall(MethodType downcall) {
    MethodVisitor out = writer.visitMethod(ACC_STATIC, "call", type.descriptorString(), null, null);
    out.visitFieldInsn(GETSTATIC, NAME, "DOWNCALL", HANDLE);
    out.visitFieldInsn(GETSTATIC, NAME, "CODE", SEGMENT);
    for (Var array : signature.arrays()) {
      String of = "(" + load(out, array).getDescriptor() + ")" + SEGMENT;
      out.visitMethodInsn(INVOKESTATIC, Type.getInternalName(Segments.class), "of", of, false);
    }
    for (int i = signature.arrays().size(); i < signature.arraySlots(); i++) {
      out.visitFieldInsn(GETSTATIC, Type.getInternalName(MemorySegment.class), "NULL", SEGMENT);
    }
    for (Var scalar : signature.scalars()) {
      toBits(out, load(out, scalar));
    }
    for (int i = signature.scalars().size(); i < signature.scalarSlots(); i++) {
      out.visitInsn(LCONST_0);
    }
    String owner = Type.getInternalName(MethodHandle.class);
    out.visitMethodInsn(INVOKEVIRTUAL, owner, "invokeExact", downcall.descriptorString(), false);
    Type result = Type.getType(type.returnType());
    fromBits(out, result);
    out.visitInsn(result.getOpcode(IRETURN));
    out.visitMaxs(0, 0);
  }

  private Type load(MethodVisitor out, Var param) {
    int position = routine.params().indexOf(param);
    int slot = 0;
    for (int i = 0; i < position; i++) {
      slot += Type.getType(type.parameterType(i)).getSize();
    }
    Type loaded = Type.getType(type.parameterType(position));
    out.visitVarInsn(loaded.getOpcode(ILOAD), slot);
    return loaded;
  }

  private static void toBits(MethodVisitor out, Type scalar) {
    if (scalar.getSort() == Type.DOUBLE) {
      out.visitMethodInsn(INVOKESTATIC, "java/lang/Double", "doubleToRawLongBits", "(D)J", false);
    } else if (scalar.getSort() == Type.FLOAT) {
      out.visitMethodInsn(INVOKESTATIC, "java/lang/Float", "floatToRawIntBits", "(F)I", false);
    }
    if (scalar.getSize() == 1) {
      out.visitInsn(I2L);
    }
  }

  private static void fromBits(MethodVisitor out, Type scalar) {
    if (scalar.getSize() == 1) {
      out.visitInsn(L2I);
    }
    if (scalar.getSort() == Type.DOUBLE) {
      out.visitMethodInsn(INVOKESTATIC, "java/lang/Double", "longBitsToDouble", "(J)D", false);
    } else if (scalar.getSort() == Type.FLOAT) {
      out.visitMethodInsn(INVOKESTATIC, "java/lang/Float", "intBitsToFloat", "(I)F", false);
    }
  }
}
