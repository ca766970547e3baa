package dev.loopopt.agent.jvm;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.ref.SoftReference;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The class files that loaded classes run now, with other agents' changes but without sites. Only
 * the compile thread reads them.
 */
public final class ClassFiles {
  /** A transformer hears of a redefinition before the JVM commits it. */
  private static final long SETTLING_MILLIS = 100;

  private final Instrumentation instrumentation;
  private final Map<Class<?>, SoftReference<byte[]>> cache =
      Collections.synchronizedMap(new WeakHashMap<>());
  private volatile @Nullable Thread reader;
  private volatile boolean unsettled;

  public ClassFiles(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /** The class file, or null for a class that has none, such as a hidden one. */
  public byte @Nullable [] of(Class<?> type) {
    SoftReference<byte[]> cached = cache.get(type);
    byte[] bytes = cached == null ? null : cached.get();
    if (bytes == null && instrumentation.isModifiableClass(type)) {
      do {
        if (unsettled) {
          unsettled = false;
          Daemons.sleep(SETTLING_MILLIS);
        }
        bytes = capture(type);
        cache.put(type, new SoftReference<>(bytes));
      } while (unsettled && cache.remove(type) != null);
    }
    return bytes;
  }

  /** Whether this thread's retransformation only reads a class. */
  public boolean isReading() {
    return Thread.currentThread().equals(reader);
  }

  public void redefined(Class<?> type) {
    unsettled = true;
    cache.remove(type);
  }

  private byte @Nullable [] capture(Class<?> type) {
    Capture capture = new Capture(type);
    reader = Thread.currentThread();
    instrumentation.addTransformer(capture, true);
    try {
      instrumentation.retransformClasses(type);
    } catch (UnmodifiableClassException | LinkageError | InternalError expected) {
      // The capture fails the retransformation, and so does a class in an error state.
    } finally {
      instrumentation.removeTransformer(capture);
      reader = null;
    }
    return capture.bytes;
  }

  /**
   * The last transformer. It answers with no valid class, since a retransformation that succeeds
   * would discard the class's compiled code.
   */
  private final class Capture implements ClassFileTransformer {
    private final Class<?> wanted;
    private byte @Nullable [] bytes;

    Capture(Class<?> wanted) {
      this.wanted = wanted;
    }

    @Override
    public byte @Nullable [] transform(
        @Nullable ClassLoader loader,
        @Nullable String name,
        @Nullable Class<?> redefined,
        @Nullable ProtectionDomain domain,
        byte[] classFile) {
      if (redefined != wanted || !isReading()) {
        return null;
      }
      bytes = classFile;
      return new byte[16];
    }
  }
}
