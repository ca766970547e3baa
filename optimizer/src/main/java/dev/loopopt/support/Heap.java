package dev.loopopt.support;

/**
 * Tells whether a kernel may allocate. Catching {@link OutOfMemoryError} is not enough: a JVM can
 * be set to exit, or to dump its heap, at the first one.
 */
public final class Heap {
  /** Asking costs more than a small array does. */
  private static final int SMALL_BYTES = 1 << 20;

  private Heap() {}

  /** Whether this many bytes leave as much again for the program. Garbage counts as used. */
  public static boolean hasRoom(long bytes) {
    if (bytes < SMALL_BYTES) {
      return true;
    }
    Runtime heap = Runtime.getRuntime();
    return heap.maxMemory() - heap.totalMemory() + heap.freeMemory() > 2 * bytes;
  }
}
