package dev.loopopt.bytecode.emit;

import dev.loopopt.ir.Members;
import dev.loopopt.ir.Routine;
import dev.loopopt.vector.NativeBackend;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** Makes a routine callable in the running JVM. */
public final class KernelLoader {
  private static final String CLASS_NAME =
      KernelLoader.class.getPackageName().replace('.', '/') + "/Kernel";

  private KernelLoader() {}

  /** The type of the routine's handle: see {@link Erasure} and {@link Yields}. */
  public static MethodType type(Routine routine) {
    return Erasure.signature(routine);
  }

  /**
   * Compiles a routine that holds no check, and all that it calls, into one hidden class. The class
   * is unloaded with the handle.
   *
   * @param backend compiles the native routines that it calls
   * @throws dev.loopopt.remark.Declined if HotSpot would not compile the result
   */
  public static MethodHandle load(
      Routine routine, Members members, @Nullable NativeBackend backend) {
    HandleLinkage linkage = new HandleLinkage(CLASS_NAME, members, backend);
    KernelClass kernel = new KernelClass(CLASS_NAME, false, "run", linkage);
    String entry = kernel.add(routine);
    Object[] data = linkage.finish(kernel.members());
    try {
      MethodHandles.Lookup hidden =
          MethodHandles.lookup().defineHiddenClassWithClassData(kernel.toBytes(), data, true);
      return hidden.findStatic(hidden.lookupClass(), entry, type(routine));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot link " + routine.name(), e);
    }
  }
}
