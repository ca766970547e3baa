package dev.loopopt.bytecode.emit;

import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Var;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.IdentityHashMap;
import java.util.Map;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.LimitExceededException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.InstructionAdapter;

/** Writes a class with one static method for a routine, and one for each routine that it calls. */
final class KernelClass {
  /** HotSpot never compiles a longer method. */
  private static final int MAX_METHOD_BYTES = 8000;

  /** The JVM allows 255, and a method handle takes some for itself. */
  private static final int MAX_PARAMETER_SLOTS = 250;

  private static final int ACCESS = Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;

  private final ClassWriter writer = new FramingWriter();
  private final Map<Routine, String> methods = new IdentityHashMap<>();
  private final String name;
  private final boolean isInterface;
  private final String prefix;
  private final Linkage linkage;
  private int bridges;

  /** The methods' names start with {@code prefix}. */
  KernelClass(String name, boolean isInterface, String prefix, Linkage linkage) {
    this.name = name;
    this.isInterface = isInterface;
    this.prefix = prefix;
    this.linkage = linkage;
    int access = Opcodes.ACC_FINAL | Opcodes.ACC_SUPER | Opcodes.ACC_SYNTHETIC;
    writer.visit(Opcodes.V17, access, name, null, "java/lang/Object", null);
  }

  /** Adds the routine's method unless it is there, and returns its name. */
  String add(Routine routine) {
    String method = methods.get(routine);
    if (method == null) {
      method = methods.isEmpty() ? prefix : prefix + "$" + methods.size();
      methods.put(routine, method);
      write(method, routine);
    }
    return method;
  }

  /** Calls the routine on the arguments on the stack. */
  void invoke(InstructionAdapter code, Routine routine) {
    code.invokestatic(name, add(routine), descriptor(routine), isInterface);
  }

  /** Adds a method through which each member of a team runs the routine. */
  Handle bridge(Routine routine) {
    String method = prefix + "$team" + bridges++;
    MethodVisitor code = writer.visitMethod(ACCESS, method, TeamBridge.DESCRIPTOR, null, null);
    TeamBridge.write(new InstructionAdapter(code), this, routine);
    return new Handle(Opcodes.H_INVOKESTATIC, name, method, TeamBridge.DESCRIPTOR, isInterface);
  }

  ClassVisitor members() {
    return writer;
  }

  byte[] toBytes() {
    return writer.toByteArray();
  }

  static String descriptor(Routine routine) {
    int slots = 0;
    for (Var param : routine.params()) {
      slots += Erasure.asm(param.type()).getSize();
    }
    if (slots > MAX_PARAMETER_SLOTS) {
      throw new Declined(Cause.LIMIT, "the kernel would take too many values", 0);
    }
    return Erasure.signature(routine).toMethodDescriptorString();
  }

  private void write(String method, Routine routine) {
    InstructionAdapter code =
        new InstructionAdapter(writer.visitMethod(ACCESS, method, descriptor(routine), null, null));
    code.visitCode();
    new RoutineEmitter(code, this, linkage).emit(routine);
    Label end = new Label();
    code.mark(end);
    if (end.getOffset() > MAX_METHOD_BYTES) {
      throw new Declined(
          Cause.LIMIT, "a kernel method of " + end.getOffset() + " bytes is never compiled", 0);
    }
    try {
      code.visitMaxs(0, 0);
    } catch (LimitExceededException e) {
      throw new Declined(Cause.LIMIT, "a kernel method with too many branches and values", 0);
    }
    code.visitEnd();
  }

  /** Computes frames without loading a class: every instance is erased to {@code Object}. */
  private static final class FramingWriter extends ClassWriter {
    FramingWriter() {
      super(COMPUTE_FRAMES);
    }

    @Override
    protected String getCommonSuperClass(String first, String second) {
      return Type.getInternalName(Object.class);
    }
  }
}
