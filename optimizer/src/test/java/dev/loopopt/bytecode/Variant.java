package dev.loopopt.bytecode;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** The forms in which a fixture's class file is rewritten, and a way to watch the result run. */
public enum Variant {
  AS_COMPILED(0, 0),
  WITHOUT_DEBUG(ClassReader.SKIP_DEBUG, 0),
  WITHOUT_FRAMES(ClassReader.SKIP_FRAMES, Opcodes.V1_1);

  private final int flags;
  private final int version;

  Variant(int flags, int version) {
    this.flags = flags;
    this.version = version;
  }

  public byte[] of(Class<?> fixture) {
    ClassNode node = new ClassNode();
    String file = "/" + fixture.getName().replace('.', '/') + ".class";
    try (InputStream in = Objects.requireNonNull(fixture.getResourceAsStream(file))) {
      new ClassReader(in).accept(node, flags);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    node.version = version == 0 ? node.version : version;
    ClassWriter writer = new ClassWriter(0);
    node.accept(writer);
    return writer.toByteArray();
  }

  /** Defines a class where it sees the JDK and its companions, but not loopopt. */
  public static Class<?> define(byte[] classFile, Map<String, byte[]> companions) {
    return new ClassLoader(ClassLoader.getPlatformClassLoader()) {
      Class<?> define(byte[] bytes) {
        return defineClass(null, bytes, 0, bytes.length);
      }

      Class<?> defineAll() {
        companions.values().forEach(this::define);
        return define(classFile);
      }
    }.defineAll();
  }

  /** The result or exception of a static method, with the state of its arguments afterwards. */
  public static String observe(Class<?> owner, String name, @Nullable Object... arguments) {
    Method method =
        Arrays.stream(owner.getMethods())
            .filter(m -> m.getName().equals(name))
            .findAny()
            .orElseThrow();
    Object outcome;
    try {
      outcome = method.invoke(null, arguments);
    } catch (InvocationTargetException e) {
      Throwable thrown = Objects.requireNonNull(e.getCause());
      outcome =
          thrown
              + " "
              + Arrays.stream(thrown.getStackTrace())
                  .filter(frame -> frame.getClassName().equals(owner.getName()))
                  .toList();
    } catch (IllegalAccessException e) {
      throw new LinkageError(name, e);
    }
    return Arrays.deepToString(new Object[] {outcome, arguments});
  }
}
