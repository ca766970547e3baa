package dev.loopopt.agent.site;

import static java.lang.invoke.MethodHandles.catchException;
import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.empty;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.guardWithTest;
import static java.lang.invoke.MethodHandles.identity;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Builds the targets of a site's call. They take the loop's parameters and return the kernel's
 * carrier, or null or false when nothing was done.
 */
final class Dispatch {
  /** Hears of a visit, with its arguments boxed. */
  @FunctionalInterface
  interface Listener {
    void visited(@Nullable Object[] arguments);
  }

  private static final MethodHandle VISITED =
      find(Listener.class, "visited", methodType(void.class, Object[].class));
  private static final MethodHandle INCREMENT =
      find(LongAdder.class, "increment", methodType(void.class));

  private final MutableCallSite call;
  private final MethodType type;
  private final Class<?> carrier;
  private final MethodHandle idle;

  /** Where a visit that waited for the compiler goes on. */
  private final MutableCallSite afterWaiting;

  Dispatch(MutableCallSite call) {
    this.call = call;
    type = call.type();
    carrier = type.returnType();
    idle = empty(type);
    afterWaiting = new MutableCallSite(idle);
  }

  /** Runs no kernel, and lets go of any. */
  void clear() {
    afterWaiting.setTarget(idle);
    call.setTarget(idle);
  }

  void set(MethodHandle target) {
    call.setTarget(target);
  }

  /** Lets the visit that is waiting for this kernel run it. */
  void release(MethodHandle target) {
    afterWaiting.setTarget(target);
  }

  /** Tells the listener and runs no kernel, unless the listener waited for one. */
  MethodHandle telling(Listener listener, boolean waits) {
    return foldArguments(waits ? afterWaiting.dynamicInvoker() : idle, hook(listener, type));
  }

  List<Class<?>> parameters() {
    return type.parameterList();
  }

  /** Runs the target when a test of the leading parameters says so. */
  MethodHandle when(MethodHandle test, MethodHandle target) {
    return guardWithTest(test, target, idle);
  }

  MethodHandle idle() {
    return idle;
  }

  MethodHandle gated(MethodHandle gate, MethodHandle target) {
    return when(gate.asType(type.changeReturnType(boolean.class)), target);
  }

  /**
   * Tries each kernel in turn, then the fallback.
   *
   * @param runs counts the calls that pass their guards
   */
  MethodHandle chain(List<MethodHandle> kernels, @Nullable LongAdder runs, MethodHandle fallback) {
    MethodHandle keep = keep();
    if (runs != null) {
      keep = foldArguments(keep, contained(INCREMENT.bindTo(runs)));
    }
    MethodHandle ran = ranTest();
    MethodHandle chain = fallback;
    for (int i = kernels.size() - 1; i >= 0; i--) {
      MethodHandle choice = guardWithTest(ran, keep, dropArguments(chain, 0, carrier));
      chain = foldArguments(choice, kernels.get(i).asType(type));
    }
    return chain;
  }

  /** Runs the target, then tells the listener its result followed by the arguments. */
  MethodHandle watched(MethodHandle target, Listener listener) {
    MethodHandle keep = keep();
    return foldArguments(foldArguments(keep, hook(listener, keep.type())), target);
  }

  /** Takes a carrier and the arguments, and returns the carrier. */
  private MethodHandle keep() {
    return dropArguments(identity(carrier), 1, type.parameterList());
  }

  private MethodHandle ranTest() {
    if (carrier == boolean.class) {
      return identity(boolean.class);
    }
    MethodHandle first =
        MethodHandles.insertArguments(MethodHandles.arrayElementGetter(carrier), 1, 0);
    return MethodHandles.explicitCastArguments(first, methodType(boolean.class, carrier));
  }

  private static MethodHandle hook(Listener listener, MethodType seen) {
    MethodHandle boxing =
        VISITED.bindTo(listener).asCollector(Object[].class, seen.parameterCount());
    return contained(boxing.asType(seen.changeReturnType(void.class)));
  }

  /** Bookkeeping that runs out of stack or memory is skipped, not thrown at the application. */
  private static MethodHandle contained(MethodHandle bookkeeping) {
    return catchException(bookkeeping, Error.class, empty(methodType(void.class, Error.class)));
  }

  static MethodHandle find(Class<?> owner, String name, MethodType type) {
    try {
      return MethodHandles.lookup().findVirtual(owner, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }
}
