package dev.loopopt.bytecode.emit;

import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The plain Java helpers that kernels call. */
final class SupportCode {
  private static final String PACKAGE = "dev/loopopt/support/";

  private SupportCode() {}

  static boolean owns(String className) {
    return className.startsWith(PACKAGE);
  }

  /**
   * Runs a helper class's initializer now. In a kernel it might find the stack full, and then fail
   * every later call.
   */
  static void initialize(String className) {
    try {
      Class.forName(className.replace('/', '.'));
    } catch (ClassNotFoundException e) {
      throw new Declined(Cause.INTERNAL_ERROR, "no helper class " + className, 0);
    }
  }

  /** A name for the called helper that is unique among all helpers with its descriptor. */
  static String flatName(MethodInsnNode call) {
    return call.owner.substring(PACKAGE.length()) + "$" + call.name;
  }

  /** A copy of the called helper, read with these {@link ClassReader} flags. */
  static MethodNode copy(MethodInsnNode call, int flags) {
    ClassNode helpers = new ClassNode();
    try (InputStream in = SupportCode.class.getResourceAsStream("/" + call.owner + ".class")) {
      new ClassReader(Objects.requireNonNull(in, call.owner)).accept(helpers, flags);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (MethodNode method : helpers.methods) {
      if (method.name.equals(call.name) && method.desc.equals(call.desc)) {
        return method;
      }
    }
    throw new Declined(Cause.INTERNAL_ERROR, "no helper " + flatName(call), 0);
  }
}
