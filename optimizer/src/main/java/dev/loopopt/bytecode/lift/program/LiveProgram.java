package dev.loopopt.bytecode.lift.program;

import dev.loopopt.ir.Members;
import dev.loopopt.ir.Type;
import dev.loopopt.plan.Environment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** The running JVM, at one visit to a site. */
public final class LiveProgram implements Program {
  /**
   * JDK classes whose bytecode gives what HotSpot's intrinsics give. Where {@code Math} may differ,
   * it calls {@code StrictMath}, which is not among them.
   */
  private static final Set<Class<?>> PLAIN_JDK_CLASSES =
      Set.of(
          Boolean.class,
          Byte.class,
          Short.class,
          Character.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          Enum.class,
          Math.class,
          Arrays.class,
          Objects.class);

  /**
   * The JDK's iterators and views over arrays. No method tells where an iterator stands, so their
   * own code is inlined, and reads their fields and those of their lists.
   */
  private static final Set<String> PLAIN_COLLECTIONS =
      Set.of(
          "java/util/AbstractList",
          "java/util/ArrayList",
          "java/util/ArrayList$Itr",
          "java/util/Arrays$ArrayItr",
          "java/util/Arrays$ArrayList",
          "java/util/Collections$UnmodifiableCollection",
          "java/util/Collections$UnmodifiableCollection$1",
          "java/util/Collections$UnmodifiableList",
          "java/util/ImmutableCollections$ListItr",
          "java/util/ImmutableCollections$ListN");

  private final Class<?> host;
  private final Environment.Live live;
  private final ClassSource source;
  private final Map<Class<?>, ClassInfo> classes = new HashMap<>();

  /** {@code arguments} are the values of the loop's parameters, boxed. */
  public LiveProgram(
      Class<?> host, List<@Nullable Object> arguments, ClassSource source, Members members) {
    this.host = host;
    this.live = new Environment.Live(arguments, members);
    this.source = source;
  }

  @Override
  public ClassInfo host() {
    return describe(host);
  }

  @Override
  public @Nullable ClassInfo find(ClassInfo from, String name) {
    Class<?> user = loaded(from);
    String binaryName = name.replace('/', '.');
    Class<?> found = supertypeNamed(user, binaryName);
    if (found == null) {
      found = source.loaded(user.getClassLoader(), binaryName);
    }
    if (found == null && name.startsWith("java/")) {
      // No other loader may define such a class, whether or not this one has asked for it yet.
      found = source.loaded(null, binaryName);
    }
    return found == null ? null : describe(found);
  }

  @Override
  public boolean isLoaded(ClassInfo type) {
    return true;
  }

  @Override
  public boolean isInitialized(ClassInfo type) {
    return source.isInitialized(loaded(type));
  }

  @Override
  public boolean trustsCode(ClassInfo type) {
    return !type.isPlatform()
        || PLAIN_JDK_CLASSES.contains(loaded(type))
        || PLAIN_COLLECTIONS.contains(type.name());
  }

  @Override
  public boolean reaches(ClassInfo owner, int fieldAccess) {
    return !owner.isPlatform()
        || loaded(owner) == Enum.class
        || PLAIN_COLLECTIONS.contains(owner.name())
        || ((fieldAccess & Opcodes.ACC_PUBLIC) != 0 && owner.has(Opcodes.ACC_PUBLIC));
  }

  @Override
  public Environment.Live live() {
    return live;
  }

  @Override
  public @Nullable ClassInfo classOf(Object object) {
    Class<?> type = object.getClass();
    if (!type.isHidden() || classes.containsKey(type)) {
      return type.isArray() ? null : describe(type);
    }
    String makerName = LambdaClass.makerName(type);
    Class<?> maker = makerName == null ? null : source.loaded(type.getClassLoader(), makerName);
    LambdaClass lambda =
        maker == null || describe(maker).isPlatform()
            ? null
            : LambdaClass.trace(type, describe(maker), source.methodsNamedBy(type));
    if (lambda != null) {
      classes.put(type, new ClassInfo(type, lambda));
    }
    return classes.get(type);
  }

  private ClassInfo describe(Class<?> type) {
    ClassInfo known = classes.get(type);
    if (known == null) {
      known = new ClassInfo((Type.Instance) Type.of(type), () -> source.bytes(type));
      classes.put(type, known);
    }
    return known;
  }

  /** The class itself or a direct supertype, which its loader has resolved for certain. */
  private static @Nullable Class<?> supertypeNamed(Class<?> type, String name) {
    List<Class<?>> candidates = new ArrayList<>(List.of(type.getInterfaces()));
    candidates.add(type);
    candidates.add(Objects.requireNonNullElse(type.getSuperclass(), Object.class));
    for (Class<?> candidate : candidates) {
      if (candidate.getName().equals(name)) {
        return candidate;
      }
    }
    return null;
  }

  private static Class<?> loaded(ClassInfo type) {
    return Objects.requireNonNull(type.type().loaded());
  }
}
