package dev.loopopt.agent.jvm;

import dev.loopopt.bytecode.emit.Erasure;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.Members;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Type;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Handles to the members that a loop names. The lifter has already applied the access rules. */
public final class LiveMembers implements Members {
  private final MethodHandles.Lookup lookup;
  private final Class<?> host;

  /** Names without a class of their own are resolved as {@code host} would. */
  public LiveMembers(Internals internals, Class<?> host) {
    this.lookup = internals.lookup();
    this.host = host;
  }

  @Override
  public MethodHandle getter(FieldRef field) {
    try {
      Class<?> owner = resolve(field.owner(), host);
      Class<?> type = resolve(field.type(), owner);
      return field.isStatic()
          ? lookup.findStaticGetter(owner, field.name(), type)
          : lookup.findGetter(owner, field.name(), type);
    } catch (ReflectiveOperationException | LinkageError e) {
      throw unlinkable(field.owner(), field.name());
    }
  }

  @Override
  public MethodHandle setter(FieldRef field) {
    try {
      Class<?> owner = resolve(field.owner(), host);
      Class<?> type = resolve(field.type(), owner);
      return field.isStatic()
          ? lookup.findStaticSetter(owner, field.name(), type)
          : lookup.findSetter(owner, field.name(), type);
    } catch (ReflectiveOperationException | LinkageError e) {
      throw unlinkable(field.owner(), field.name());
    }
  }

  @Override
  public MethodHandle method(MethodRef method) {
    try {
      Class<?> owner = resolve(method.owner(), host);
      List<Class<?>> parameters = new ArrayList<>();
      for (Type parameter : method.params()) {
        parameters.add(resolve(parameter, owner));
      }
      MethodType type = MethodType.methodType(resolve(method.result(), owner), parameters);
      MethodHandle handle =
          switch (method.kind()) {
            case STATIC -> lookup.findStatic(owner, method.name(), type);
            case VIRTUAL, INTERFACE -> lookup.findVirtual(owner, method.name(), type);
            case SPECIAL -> lookup.findSpecial(owner, method.name(), type, owner);
          };
      return handle.asFixedArity();
    } catch (ReflectiveOperationException | LinkageError e) {
      throw unlinkable(method.owner(), method.name());
    }
  }

  private static Class<?> resolve(@Nullable Type type, Class<?> user)
      throws ClassNotFoundException {
    if (type instanceof Type.Instance instance) {
      Class<?> loaded = instance.loaded();
      return loaded != null
          ? loaded
          : Class.forName(instance.name().replace('/', '.'), false, user.getClassLoader());
    } else if (type instanceof Type.Array array) {
      return resolve(array.element(), user).arrayType();
    }
    return type == null ? void.class : Erasure.javaClass(type);
  }

  private static Declined unlinkable(Type.Instance owner, String name) {
    String member = owner.name().replace('/', '.') + "." + name;
    return new Declined(Cause.UNSUPPORTED, "the member " + member + ", which does not link", 0);
  }
}
