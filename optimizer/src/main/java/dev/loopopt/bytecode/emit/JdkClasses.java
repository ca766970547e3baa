package dev.loopopt.bytecode.emit;

import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Type;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** The classes whose names mean the same to every class loader. */
final class JdkClasses {
  private JdkClasses() {}

  static boolean owns(Type.Instance type) {
    return type.name().startsWith("java/");
  }

  /** Whether any class can call the method by its name, with the same effect. */
  static boolean isPublic(MethodRef method) {
    if (!owns(method.owner()) || method.kind() == MethodRef.Kind.SPECIAL) {
      return false;
    }
    try {
      Class<?> owner = loaded(method.owner());
      MethodType type = MethodType.fromMethodDescriptorString(Erasure.descriptor(method), null);
      MethodHandles.Lookup anyone = MethodHandles.publicLookup();
      for (Class<?> param : type.parameterArray()) {
        anyone.accessClass(param);
      }
      MethodHandle unused =
          method.kind() == MethodRef.Kind.STATIC
              ? anyone.findStatic(owner, method.name(), type)
              : anyone.findVirtual(owner, method.name(), type);
      return true;
    } catch (ReflectiveOperationException | TypeNotPresentException e) {
      return false;
    }
  }

  /** The class that the type carries, or else the JDK's of that name. */
  static Class<?> loaded(Type type) {
    if (type instanceof Type.Array array) {
      return loaded(array.element()).arrayType();
    }
    if (!(type instanceof Type.Instance instance)) {
      return Erasure.javaClass(type);
    }
    Class<?> known = instance.loaded();
    if (known == null && owns(instance)) {
      known = Class.forName(Object.class.getModule(), instance.name().replace('/', '.'));
    }
    if (known == null) {
      throw new Declined(Cause.UNSUPPORTED, "a use of the unloaded class " + instance.name(), 0);
    }
    return known;
  }
}
