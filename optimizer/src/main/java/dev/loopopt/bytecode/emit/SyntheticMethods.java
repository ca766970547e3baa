package dev.loopopt.bytecode.emit;

import dev.loopopt.ir.Routine;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Compiles routines into static synthetic methods for an application's class of any version. They
 * need no class of loopopt: the helpers that they call are copied in beside them.
 */
public final class SyntheticMethods {
  /** Starts the name of every added method. */
  public static final String PREFIX = "loopopt$";

  private static final Set<String> MATH_SINCE_9 = Set.of("fma", "multiplyHigh");

  private final ClassNode source;
  private final ClassNode home;
  private final List<MethodNode> added = new ArrayList<>();

  /**
   * Starts a batch of methods, which reach {@code home} together at {@link #commit}.
   *
   * @param source the class whose loops they run
   * @param home that class, or a companion in its package
   */
  public SyntheticMethods(ClassNode source, ClassNode home) {
    this.source = source;
    this.home = home;
  }

  /**
   * Compiles a routine that holds no check, and returns the instruction that calls it.
   *
   * @throws Declined if the class cannot hold it
   */
  public MethodInsnNode add(Routine routine, String name) {
    KernelClass kernel =
        new KernelClass(home.name, isInterface(), PREFIX + name, new DirectLinkage(source));
    String entry = kernel.add(routine);
    ClassNode compiled = new ClassNode();
    new ClassReader(kernel.toBytes()).accept(compiled, readerFlags());
    for (MethodNode method : compiled.methods) {
      adopt(method);
    }
    return new MethodInsnNode(
        Opcodes.INVOKESTATIC, home.name, entry, KernelClass.descriptor(routine), isInterface());
  }

  public void commit() {
    home.methods.addAll(added);
    added.clear();
  }

  private void adopt(MethodNode method) {
    int visibility = home.name.equals(source.name) ? Opcodes.ACC_PRIVATE : 0;
    method.access = visibility | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
    added.add(method);
    for (AbstractInsnNode instruction : method.instructions) {
      if (!isPortable(instruction)) {
        throw new Declined(
            Cause.UNSUPPORTED, "code that a class of version " + version() + " cannot hold", 0);
      }
      if (instruction instanceof MethodInsnNode call && SupportCode.owns(call.owner)) {
        redirect(call);
      }
    }
  }

  private void redirect(MethodInsnNode call) {
    String name = PREFIX + SupportCode.flatName(call);
    if (!has(home.methods, name, call.desc) && !has(added, name, call.desc)) {
      MethodNode helper = SupportCode.copy(call, readerFlags());
      helper.name = name;
      helper.signature = null;
      helper.visibleTypeAnnotations = null;
      adopt(helper);
    }
    call.owner = home.name;
    call.name = name;
    call.itf = isInterface();
  }

  private boolean isPortable(AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode call) {
      boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
      if (call.owner.equals("java/lang/Math") && MATH_SINCE_9.contains(call.name)) {
        return version() >= Opcodes.V9;
      }
      return isStatic ? !call.itf || version() >= Opcodes.V1_8 : !SupportCode.owns(call.owner);
    } else if (instruction instanceof FieldInsnNode field) {
      return !SupportCode.owns(field.owner);
    } else if (instruction instanceof LdcInsnNode constant && constant.cst instanceof Type) {
      return version() >= Opcodes.V1_5;
    }
    return instruction.getOpcode() != Opcodes.INVOKEDYNAMIC;
  }

  private static boolean has(List<MethodNode> methods, String name, String descriptor) {
    for (MethodNode method : methods) {
      if (method.name.equals(name) && method.desc.equals(descriptor)) {
        return true;
      }
    }
    return false;
  }

  private int readerFlags() {
    return ClassReader.SKIP_DEBUG | (version() < Opcodes.V1_6 ? ClassReader.SKIP_FRAMES : 0);
  }

  private int version() {
    return home.version & 0xFFFF;
  }

  private boolean isInterface() {
    return (home.access & Opcodes.ACC_INTERFACE) != 0;
  }
}
