package dev.loopopt.support;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** Allocates scratch arrays where a kernel has no pool, as in a class rewritten at build time. */
public final class NewArrays {
  private NewArrays() {}

  /**
   * An array of the type with this JVM descriptor, or of rows of it unless the width is zero. Null
   * if memory is short.
   */
  public static @Nullable Object allocate(int descriptor, int length, int width) {
    if (!Heap.hasRoom((long) length * Math.max(1, width) * Long.BYTES)) {
      return null;
    }
    try {
      if (width == 0) {
        return row(descriptor, length);
      }
      Object[] rows = (Object[]) Array.newInstance(row(descriptor, 0).getClass(), length);
      for (int i = 0; i < length; i++) {
        rows[i] = row(descriptor, width);
      }
      return rows;
    } catch (OutOfMemoryError full) {
      return null;
    }
  }

  private static Object row(int descriptor, int length) {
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
  }
}
