package dev.loopopt.bytecode.lift.program;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the agent can tell about the running JVM's classes. Nothing here loads or initializes one.
 */
public interface ClassSource {
  /** The class file of the code that a class runs now, if it can be had. */
  byte @Nullable [] bytes(Class<?> type);

  /** The class that {@code loader} has already resolved a binary name to, if any. */
  @Nullable Class<?> loaded(@Nullable ClassLoader loader, String name);

  /** Whether the class's initializer has finished. */
  boolean isInitialized(Class<?> type);

  /** The methods in a hidden class's constant pool, as {@code java/lang/Math.sqrt(D)D}; or none. */
  List<String> methodsNamedBy(Class<?> hidden);
}
