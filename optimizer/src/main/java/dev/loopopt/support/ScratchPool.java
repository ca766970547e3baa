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

  /** An array of at least this length with any contents, or null if memory is short. */
  public static @Nullable Object borrow(int descriptor, int length) {
    int first = TYPES.indexOf(descriptor) * SLOTS_PER_TYPE;
    for (int slot = first; slot < first + SLOTS_PER_TYPE; slot++) {
      SoftReference<Object> idle = IDLE.get(slot);
      Object array = idle == null ? null : idle.get();
      if (array != null
          && Array.getLength(array) >= length
          && IDLE.compareAndSet(slot, idle, null)) {
        return array;
      }
    }
    return NewArrays.allocate(descriptor, length);
  }

  /** Keeps the array in an empty slot, or in place of the shortest one. It never throws. */
  public static void release(int descriptor, Object array) {
    int first = TYPES.indexOf(descriptor) * SLOTS_PER_TYPE;
    int chosen = first;
    int shortest = Integer.MAX_VALUE;
    for (int slot = first; slot < first + SLOTS_PER_TYPE && shortest >= 0; slot++) {
      SoftReference<Object> idle = IDLE.get(slot);
      Object other = idle == null ? null : idle.get();
      int length = other == null ? -1 : Array.getLength(other);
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
