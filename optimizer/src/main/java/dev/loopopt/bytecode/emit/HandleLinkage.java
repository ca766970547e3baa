package dev.loopopt.bytecode.emit;

import dev.loopopt.ir.Expr;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.Members;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Type;
import dev.loopopt.vector.NativeBackend;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.InstructionAdapter;

/**
 * Links a hidden class through constant method handles and classes. They are static final fields
 * filled from the class data: HotSpot 17 refuses to compile a method with a dynamic constant that
 * has not run yet.
 */
final class HandleLinkage implements Linkage {
  private final String className;
  private final Members members;
  private final @Nullable NativeBackend backend;
  private final List<Object> constants = new ArrayList<>();
  private final Map<Routine, MethodHandle> compiled = new IdentityHashMap<>();

  HandleLinkage(String className, Members members, @Nullable NativeBackend backend) {
    this.className = className;
    this.members = members;
    this.backend = backend;
  }

  @Override
  public void get(ExprEmitter out, FieldRef field, List<Expr> operands) {
    invoke(out, members.getter(field), List.of(field.type()), operands);
  }

  @Override
  public void put(ExprEmitter out, FieldRef field, List<Expr> operands) {
    invoke(out, members.setter(field), List.of(), operands);
  }

  @Override
  public void call(ExprEmitter out, MethodRef method, List<Expr> args) {
    if (SupportCode.owns(method.owner().name())) {
      SupportCode.initialize(method.owner().name());
      out.invoke(method, args, false);
    } else if (JdkClasses.isPublic(method)) {
      out.invoke(method, args, JdkClasses.loaded(method.owner()).isInterface());
    } else {
      Type result = method.result();
      invoke(out, members.method(method), result == null ? List.of() : List.of(result), args);
    }
  }

  @Override
  public void callNative(ExprEmitter out, Routine routine, List<Expr> args) {
    MethodHandle handle = compiled.get(routine);
    if (handle == null) {
      handle = Objects.requireNonNull(backend, "no native back end").compile(routine);
      compiled.put(routine, handle);
    }
    invoke(out, handle, Erasure.types(routine.body().yields()), args);
  }

  @Override
  public void instanceOf(ExprEmitter out, Expr value, Type type) {
    classOf(out.code(), type);
    out.push(value);
    out.code().invokevirtual("java/lang/Class", "isInstance", "(Ljava/lang/Object;)Z", false);
  }

  @Override
  public void classOf(InstructionAdapter code, Type type) {
    push(code, JdkClasses.loaded(type));
  }

  /** Declares the constants and their initializer, and returns the class data that it reads. */
  Object[] finish(ClassVisitor kernel) {
    if (!constants.isEmpty()) {
      InstructionAdapter code =
          new InstructionAdapter(
              kernel.visitMethod(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null));
      String handles = "java/lang/invoke/MethodHandles";
      String lookup = MethodHandles.Lookup.class.descriptorString();
      code.visitCode();
      code.invokestatic(handles, "lookup", "()" + lookup, false);
      code.aconst("_");
      code.tconst(org.objectweb.asm.Type.getType(Object[].class));
      String params = lookup + "Ljava/lang/String;Ljava/lang/Class;";
      code.invokestatic(handles, "classData", "(" + params + ")Ljava/lang/Object;", false);
      code.checkcast(org.objectweb.asm.Type.getType(Object[].class));
      for (int i = 0; i < constants.size(); i++) {
        int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_FINAL;
        String descriptor = descriptor(constants.get(i));
        kernel.visitField(access, "c" + i, descriptor, null, null);
        code.dup();
        code.iconst(i);
        code.visitInsn(Opcodes.AALOAD);
        code.checkcast(org.objectweb.asm.Type.getType(descriptor));
        code.putstatic(className, "c" + i, descriptor);
      }
      code.visitInsn(Opcodes.RETURN);
      code.visitMaxs(0, 0);
    }
    return constants.toArray();
  }

  private void invoke(ExprEmitter out, MethodHandle handle, List<Type> results, List<Expr> args) {
    MethodType type = Erasure.signature(results, Erasure.types(args));
    push(out.code(), handle.asFixedArity().asType(type));
    out.pushArguments(args);
    String descriptor = type.toMethodDescriptorString();
    out.code().invokevirtual("java/lang/invoke/MethodHandle", "invokeExact", descriptor, false);
  }

  private void push(InstructionAdapter code, Object constant) {
    if (!constants.contains(constant)) {
      constants.add(constant);
    }
    code.getstatic(className, "c" + constants.indexOf(constant), descriptor(constant));
  }

  private static String descriptor(Object constant) {
    return (constant instanceof Class ? Class.class : MethodHandle.class).descriptorString();
  }
}
