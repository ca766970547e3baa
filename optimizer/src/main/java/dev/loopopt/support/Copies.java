package dev.loopopt.support;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Copies that a kernel reads in place of the program's own objects. Null if memory is short. */
public final class Copies {
  private Copies() {}

  /** The characters of a {@code String}, or the elements of an {@code ArrayList}. */
  public static @Nullable Object contents(Object source) {
    long bytes =
        source instanceof String text ? 2L * text.length() : 8L * ((ArrayList<?>) source).size();
    if (!Heap.hasRoom(bytes)) {
      return null;
    }
    try {
      return source instanceof String text ? text.toCharArray() : ((ArrayList<?>) source).toArray();
    } catch (OutOfMemoryError full) {
      return null;
    }
  }

  /** An array of nulls for rows whose elements have this JVM descriptor. */
  public static @Nullable Object rows(int descriptor, int length) {
    Object row = NewArrays.allocate(descriptor, 0, 0);
    try {
      return row == null || !Heap.hasRoom(8L * length)
          ? null
          : Array.newInstance(row.getClass(), length);
    } catch (OutOfMemoryError full) {
      return null;
    }
  }

  /** The first rows of a private array, which may be that array itself. */
  public static @Nullable Object prefix(Object @Nullable [] rows, int length) {
    try {
      return rows == null || rows.length == length ? rows : Arrays.copyOf(rows, length);
    } catch (OutOfMemoryError full) {
      return null;
    }
  }
}
