package dev.loopopt.agent.jvm;

import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The few things that loopopt needs of the JDK beyond its public API. */
public final class Internals {
  private final Instrumentation instrumentation;
  private final Map<String, Method> methods = new ConcurrentHashMap<>();
  private volatile @Nullable Consumer<AccessibleObject> opener;
  private volatile MethodHandles.@Nullable Lookup trusted;

  public Internals(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /** A lookup that reaches every member. */
  public MethodHandles.Lookup lookup() {
    MethodHandles.Lookup lookup = trusted;
    if (lookup == null) {
      try {
        Field field = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
        open(field);
        lookup = (MethodHandles.Lookup) field.get(null);
        trusted = lookup;
      } catch (ReflectiveOperationException e) {
        throw unavailable(e);
      }
    }
    return lookup;
  }

  /** Defines a class beside the application's, where they find it without asking their loader. */
  public Class<?> define(ClassLoader loader, @Nullable ProtectionDomain domain, byte[] bytes) {
    try {
      Method define =
          method(
              ClassLoader.class,
              "defineClass",
              String.class,
              byte[].class,
              int.class,
              int.class,
              ProtectionDomain.class);
      return (Class<?>) define.invoke(loader, null, bytes, 0, bytes.length, domain);
    } catch (ReflectiveOperationException e) {
      throw unavailable(e);
    }
  }

  /** The class that a loader has already resolved a binary name to, if any. */
  public @Nullable Class<?> loaded(@Nullable ClassLoader loader, String name) {
    try {
      String finder = loader == null ? "findBootstrapClassOrNull" : "findLoadedClass";
      return (Class<?>) method(ClassLoader.class, finder, String.class).invoke(loader, name);
    } catch (ReflectiveOperationException e) {
      throw unavailable(e);
    }
  }

  /** Whether the class's initializer has finished. */
  public boolean isInitialized(Class<?> type) {
    try {
      Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
      Object instance = method(unsafe, "getUnsafe").invoke(null);
      return !(boolean) method(unsafe, "shouldBeInitialized", Class.class).invoke(instance, type);
    } catch (ReflectiveOperationException e) {
      throw unavailable(e);
    }
  }

  /** The methods in a class's constant pool, as {@code java/lang/Math.sqrt(D)D}. */
  public List<String> methodsNamedBy(Class<?> type) {
    try {
      Object pool = method(Class.class, "getConstantPool").invoke(type);
      int size = (int) method(pool.getClass(), "getSize").invoke(pool);
      List<String> named = new ArrayList<>();
      for (int i = 1; i < size; i++) {
        String[] member = memberAt(pool, i);
        if (member != null && member[2].startsWith("(")) {
          named.add(member[0] + "." + member[1] + member[2]);
        }
      }
      return named;
    } catch (ReflectiveOperationException e) {
      throw unavailable(e);
    }
  }

  /** The JVM's flags, from the command line, the environment and files. */
  String[] jvmFlags() {
    // It gives null where there are none, which only an attached agent meets.
    Object flags = get("jdk.internal.misc.VM", "getRuntimeArguments");
    return (String[]) Objects.requireNonNullElse(flags, new String[0]);
  }

  /** What the JVM's native agents have published. */
  Properties agentProperties() {
    return (Properties) get("jdk.internal.vm.VMSupport", "getAgentProperties");
  }

  private Object get(String className, String staticGetter) {
    try {
      return method(Class.forName(className), staticGetter).invoke(null);
    } catch (ReflectiveOperationException e) {
      throw unavailable(e);
    }
  }

  private String @Nullable [] memberAt(Object pool, int index) throws ReflectiveOperationException {
    try {
      return (String[])
          method(pool.getClass(), "getMemberRefInfoAt", int.class).invoke(pool, index);
    } catch (InvocationTargetException otherKindOfEntry) {
      return null;
    }
  }

  private Method method(Class<?> owner, String name, Class<?>... parameters)
      throws ReflectiveOperationException {
    Method method = methods.get(name);
    if (method == null) {
      method = owner.getDeclaredMethod(name, parameters);
      open(method);
      methods.put(name, method);
    }
    return method;
  }

  /** Takes no lock, since it runs while classes load. Two threads may each make an opener. */
  private void open(AccessibleObject member) throws ReflectiveOperationException {
    Consumer<AccessibleObject> known = opener;
    if (known == null) {
      known = Opener.create(instrumentation);
      opener = known;
    }
    known.accept(member);
  }

  private static IllegalStateException unavailable(ReflectiveOperationException cause) {
    return new IllegalStateException("cannot reach into the JDK", cause);
  }
}
