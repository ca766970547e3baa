package dev.loopopt.x86;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Interpreter;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Verifier;
import dev.loopopt.ir.Walk;
import dev.loopopt.ir.text.Printer;
import dev.loopopt.profile.Behaviour;
import dev.loopopt.vector.NativeBackend;
import dev.loopopt.vector.Target;
import dev.loopopt.x86.machine.Features;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Runs routines as machine code and in the interpreter, and compares what they do. */
public final class Machine {
  private static final Optional<NativeBackend> HOST = NativeBackend.find();

  private final X86Backend backend;

  /** Skips the test where the processor lacks the features. */
  public Machine(Features features) {
    this(features, Behaviour.UNKNOWN);
  }

  Machine(Features features, Behaviour behaviour) {
    assumeTrue(HOST.isPresent() && ((X86Target) HOST.get().target()).features().includes(features));
    backend = new X86Backend(features).guidedBy(behaviour);
  }

  public X86Backend backend() {
    return backend;
  }

  public static Routine routine(List<Var> params, Body body) {
    return new Routine("test", Routine.Backend.NATIVE, params, body).withExactSubscripts();
  }

  public static boolean supports(Target target, Body body) {
    return Walk.all(body, Stmt.Access.class).stream().allMatch(target::supports)
        && Walk.expressions(Walk.roots(body)).stream()
            .allMatch(e -> !(e instanceof Apply apply) || e.is(Op.LANES) || target.supports(apply));
  }

  public static Object call(MethodHandle handle, List<?> args) {
    try {
      return handle.invokeWithArguments(args);
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }

  /** Asserts equal results and equal arrays, taking all NaNs to be one. */
  void check(String what, Routine routine, List<?> args) {
    Verifier.verify(routine);
    List<Object> expected = copy(args);
    List<Object> actual = copy(args);
    expected.addAll(Interpreter.run(routine, expected, null));
    Object result = call(backend.compile(routine), actual);
    if (!routine.body().yields().isEmpty()) {
      actual.add(result);
    }
    if (!Arrays.deepEquals(expected.toArray(), actual.toArray())) {
      String listing = Printer.print(routine) + backend.disassemble(routine);
      throw new AssertionError(what + ": " + difference(expected, actual) + "\n" + listing);
    }
  }

  private static String difference(List<Object> expected, List<Object> actual) {
    for (int i = 0; i < expected.size(); i++) {
      Object wanted = expected.get(i);
      for (int at = 0; wanted.getClass().isArray() && at < Array.getLength(wanted); at++) {
        Object found = Array.get(actual.get(i), at);
        if (!Array.get(wanted, at).equals(found)) {
          return "array %d has %s at %d, not %s".formatted(i, found, at, Array.get(wanted, at));
        }
      }
    }
    return "returned " + actual.getLast() + ", not " + expected.getLast();
  }

  private static List<Object> copy(List<?> args) {
    List<Object> copies = new ArrayList<>();
    for (Object arg : args) {
      Object copy = arg;
      if (arg.getClass().isArray()) {
        copy = Array.newInstance(arg.getClass().componentType(), Array.getLength(arg));
        System.arraycopy(arg, 0, copy, 0, Array.getLength(arg));
      }
      copies.add(copy);
    }
    return copies;
  }
}
