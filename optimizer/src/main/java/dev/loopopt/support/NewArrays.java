package dev.loopopt.support;

import org.jspecify.annotations.Nullable;

/** Allocates scratch arrays where a kernel has no pool, as in a class rewritten at build time. */
public final class NewArrays {
  private NewArrays() {}

  /** An array of the type with this JVM descriptor, or null if memory is short. */
  public static @Nullable Object allocate(int descriptor, int length) {
    try {
      return switch (descriptor) {
        case 'Z' -> new boolean[length];
        case 'B' -> new byte[length];
        case 'S' -> new short[length];
        case 'C' -> new char[length];
        case 'I' -> new int[length];
        case 'J' -> new long[length];
        case 'F' -> new float[length];
        default -> new double[length];
      };
    } catch (OutOfMemoryError full) {
      return null;
    }
  }
}
