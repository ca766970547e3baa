package dev.loopopt.agent.jvm;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.AccessibleObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * A private loader of one class, which calls {@code setAccessible}. The agent shares its module
 * with the class path, so opening the JDK to the agent itself would open it to the application.
 */
final class Opener extends ClassLoader {
  private static final List<String> PACKAGES =
      List.of(
          "java.lang",
          "java.lang.invoke",
          "jdk.internal.misc",
          "jdk.internal.reflect",
          "jdk.internal.vm");
  private static final String MEMBER = "java/lang/reflect/AccessibleObject";

  private Opener() {
    super(null);
  }

  @SuppressWarnings("unchecked")
  static Consumer<AccessibleObject> create(Instrumentation instrumentation)
      throws ReflectiveOperationException {
    byte[] bytes = classFile();
    Class<?> type = new Opener().defineClass(null, bytes, 0, bytes.length);
    Map<String, Set<Module>> opens = new HashMap<>();
    for (String name : PACKAGES) {
      opens.put(name, Set.of(type.getModule()));
    }
    instrumentation.redefineModule(
        Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
    return (Consumer<AccessibleObject>) type.getConstructor().newInstance();
  }

  private static byte[] classFile() {
    ClassWriter writer = new ClassWriter(0);
    String[] interfaces = {"java/util/function/Consumer"};
    writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, "Open", null, "java/lang/Object", interfaces);
    MethodVisitor code = writer.visitMethod(Opcodes.ACC_PUBLIC, "<init>", "()V", null, null);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitMethodInsn(Opcodes.INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    code.visitInsn(Opcodes.RETURN);
    code.visitMaxs(1, 1);
    code = writer.visitMethod(Opcodes.ACC_PUBLIC, "accept", "(Ljava/lang/Object;)V", null, null);
    code.visitVarInsn(Opcodes.ALOAD, 1);
    code.visitTypeInsn(Opcodes.CHECKCAST, MEMBER);
    code.visitInsn(Opcodes.ICONST_1);
    code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, MEMBER, "setAccessible", "(Z)V", false);
    code.visitInsn(Opcodes.RETURN);
    code.visitMaxs(2, 2);
    return writer.toByteArray();
  }
}
