package dev.loopopt.x86.linking;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link Adapter} calls to pass an array. Null, which is never accessed, passes as empty.
 */
final class Segments {
  private Segments() {}

  /** Initializes the JDK's classes for heap segments, which on a full stack would fail for good. */
  static void prepare() {
    var unused = of(new byte[0]);
  }

  static MemorySegment of(byte @Nullable [] array) {
    return MemorySegment.ofArray(array == null ? new byte[0] : array);
  }

  static MemorySegment of(short @Nullable [] array) {
    return MemorySegment.ofArray(array == null ? new short[0] : array);
  }

  static MemorySegment of(char @Nullable [] array) {
    return MemorySegment.ofArray(array == null ? new char[0] : array);
  }

  static MemorySegment of(int @Nullable [] array) {
    return MemorySegment.ofArray(array == null ? new int[0] : array);
  }

  static MemorySegment of(long @Nullable [] array) {
    return MemorySegment.ofArray(array == null ? new long[0] : array);
  }

  static MemorySegment of(float @Nullable [] array) {
    return MemorySegment.ofArray(array == null ? new float[0] : array);
  }

  static MemorySegment of(double @Nullable [] array) {
    return MemorySegment.ofArray(array == null ? new double[0] : array);
  }
}
