package dev.loopopt.bytecode.lift;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.analysis.JdkCalls;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.Members;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Type;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;

/** Reaches members by reflection. */
final class Reflective implements Members {
  private final ClassLoader loader;

  /** {@code loader} finds the classes that are known only by name. */
  Reflective(ClassLoader loader) {
    this.loader = loader;
  }

  @Override
  public MethodHandle getter(FieldRef field) {
    try {
      return MethodHandles.lookup().unreflectGetter(find(field));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(field.name(), e);
    }
  }

  @Override
  public MethodHandle setter(FieldRef field) {
    try {
      return MethodHandles.lookup().unreflectSetter(find(field));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(field.name(), e);
    }
  }

  @Override
  public MethodHandle method(MethodRef method) {
    assertTrue(JdkCalls.isInvariant(method), method.name());
    try {
      return MethodHandles.lookup().unreflect(load(method.owner()).getMethod(method.name()));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(method.name(), e);
    }
  }

  private Field find(FieldRef field) throws ReflectiveOperationException {
    Field found = load(field.owner()).getDeclaredField(field.name());
    found.setAccessible(true);
    return found;
  }

  private Class<?> load(Type.Instance type) throws ClassNotFoundException {
    Class<?> loaded = type.loaded();
    return loaded != null ? loaded : Class.forName(type.name().replace('/', '.'), false, loader);
  }
}
