package dev.loopopt.support;

import java.lang.ref.SoftReference;
import java.lang.reflect.Array;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Scratch arrays that kernels reuse. A borrowed array belongs to one call, whatever kind of thread
 * makes it; idle ones are few, and the collector may take them.
 */
public final class ScratchPool {
  /** The JVM descriptors of the element types, in the order of their slots. */
  private static final String TYPES = "ZBSCIJFD";

  private static final int SLOTS_PER_TYPE = 8;
  private static final AtomicReferenceArray<@Nullable SoftReference<Object>> IDLE =
      new AtomicReferenceArray<>(TYPES.length() * SLOTS_PER_TYPE);

  private ScratchPool() {}

  /**
   * As {@link NewArrays#allocate}, of at least this size and with any contents, or null if memory
   * is short.
   */
  public static @Nullable Object borrow(int descriptor, int length, int width) {
    int first = TYPES.indexOf(descriptor) * SLOTS_PER_TYPE;
    for (int slot = first; slot < first + SLOTS_PER_TYPE; slot++) {
      SoftReference<Object> idle = IDLE.get(slot);
      Object array = idle == null ? null : idle.get();
      if (array != null && fits(array, length, width) && IDLE.compareAndSet(slot, idle, null)) {
        return array;
      }
    }
    return NewArrays.allocate(descriptor, length, width);
  }

  private static boolean fits(Object array, int length, int width) {
    return Array.getLength(array) >= length
        && (array instanceof Object[] rows
            ? width > 0 && rows.length > 0 && Array.getLength(rows[0]) >= width
            : width == 0);
  }

  private static long elements(@Nullable Object array) {
    if (array instanceof Object[] rows && rows.length > 0) {
      return rows.length * elements(rows[0]);
    }
    return array == null ? -1 : Array.getLength(array);
  }

  /** Keeps the array in an empty slot, or in place of the shortest one. It never throws. */
  public static void release(int descriptor, Object array) {
    int first = TYPES.indexOf(descriptor) * SLOTS_PER_TYPE;
    int chosen = first;
    long shortest = Long.MAX_VALUE;
    for (int slot = first; slot < first + SLOTS_PER_TYPE && shortest >= 0; slot++) {
      SoftReference<Object> idle = IDLE.get(slot);
      long length = elements(idle == null ? null : idle.get());
      if (length < shortest) {
        shortest = length;
        chosen = slot;
      }
    }
    try {
      IDLE.set(chosen, new SoftReference<>(array));
    } catch (OutOfMemoryError full) {
      // The kernel's work is done; the array is simply not reused.
    }
  }
}
