package dev.loopopt.x86.linking;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/** Calls functions of up to six integers, all through one descriptor: each new one is slow. */
@SuppressWarnings("restricted")
final class SystemCalls {
  private final MethodHandle handle =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

  /** A function of the C library. */
  static MemorySegment find(String name) {
    return Linker.nativeLinker().defaultLookup().find(name).orElseThrow();
  }

  long call(MemorySegment function, long... args) {
    long[] all = Arrays.copyOf(args, 6);
    try {
      return (long) handle.invokeExact(function, all[0], all[1], all[2], all[3], all[4], all[5]);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }
}
