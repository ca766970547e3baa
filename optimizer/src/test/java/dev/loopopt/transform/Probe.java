package dev.loopopt.transform;

import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.Members;
import dev.loopopt.ir.MethodRef;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** The object whose field and method the IR under test names, and the way to them. */
public final class Probe implements Members {
  public int value;
  private long history;

  /** Changes the field, and remembers the order of the calls. */
  public int note(int argument) {
    history = history * 31 + argument + value;
    return value += argument;
  }

  String state() {
    return value + " after " + history;
  }

  @Override
  public MethodHandle getter(FieldRef field) {
    return find(() -> MethodHandles.lookup().unreflectGetter(Probe.class.getField(field.name())));
  }

  @Override
  public MethodHandle setter(FieldRef field) {
    return find(() -> MethodHandles.lookup().unreflectSetter(Probe.class.getField(field.name())));
  }

  @Override
  public MethodHandle method(MethodRef method) {
    return find(
        () -> MethodHandles.lookup().unreflect(Probe.class.getMethod(method.name(), int.class)));
  }

  private interface Search {
    MethodHandle run() throws ReflectiveOperationException;
  }

  private static MethodHandle find(Search search) {
    try {
      return search.run();
    } catch (ReflectiveOperationException missing) {
      throw new LinkageError("no such member of Probe", missing);
    }
  }
}
