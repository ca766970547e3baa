package dev.loopopt.x86.linking;

import dev.loopopt.ir.Routine;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.x86.machine.Signature;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/** Links machine code as a critical function, which gets heap arrays without a copy. */
@SuppressWarnings("restricted")
public final class Downcalls {
  /** A method has 255 slots. Inside the linker an array takes three, and a {@code long} two. */
  private static final int MAX_SLOTS = 240;

  private Downcalls() {}

  public static MethodHandle link(Routine routine, byte[] code, CodeMemory memory) {
    Signature signature = Signature.of(routine);
    return new Adapter(routine, signature).define(downcall(signature), memory.install(code));
  }

  /** The linker remembers the handle of each descriptor. */
  private static MethodHandle downcall(Signature signature) {
    int arrays = signature.arraySlots();
    if (3 * arrays + 2 * signature.scalarSlots() > MAX_SLOTS) {
      throw new Declined(Cause.LIMIT, "machine code with too many arguments", 0);
    }
    MemoryLayout[] arguments = new MemoryLayout[arrays + signature.scalarSlots()];
    Arrays.fill(arguments, ValueLayout.JAVA_LONG);
    Arrays.fill(arguments, 0, arrays, ValueLayout.ADDRESS);
    FunctionDescriptor descriptor = FunctionDescriptor.of(ValueLayout.JAVA_LONG, arguments);
    return Linker.nativeLinker().downcallHandle(descriptor, Linker.Option.critical(true));
  }
}
