package dev.loopopt.bytecode.emit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.loopopt.ir.Arithmetic;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.Interpreter;
import dev.loopopt.ir.Members;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Verifier;
import dev.loopopt.ir.text.Printer;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs emitted routines beside the interpreter. */
final class Kernels {
  /** Reaches the members of this package's classes. */
  static final Members MEMBERS =
      new Members() {
        @Override
        public MethodHandle getter(FieldRef field) {
          return find(field, true);
        }

        @Override
        public MethodHandle setter(FieldRef field) {
          return find(field, false);
        }

        @Override
        public MethodHandle method(MethodRef method) {
          Class<?> owner = Objects.requireNonNull(method.owner().loaded());
          MethodType type =
              MethodType.fromMethodDescriptorString(
                  Erasure.descriptor(method), Kernels.class.getClassLoader());
          try {
            return method.kind() == MethodRef.Kind.STATIC
                ? MethodHandles.lookup().findStatic(owner, method.name(), type)
                : MethodHandles.lookup().findVirtual(owner, method.name(), type);
          } catch (ReflectiveOperationException e) {
            throw new LinkageError(method.name(), e);
          }
        }
      };

  private Kernels() {}

  static Routine routine(List<Var> params, Body body) {
    return new Routine("test", Routine.Backend.BYTECODE, params, body);
  }

  static MethodHandle load(Routine routine) {
    Verifier.verify(routine);
    return KernelLoader.load(routine, MEMBERS, null);
  }

  /** Asserts equal yields, and equal arguments afterwards. Each side gets arguments of its own. */
  static void assertRunsAsInterpreted(
      Routine routine, MethodHandle kernel, Supplier<@Nullable Object[]> arguments) {
    @Nullable Object[] interpreted = arguments.get();
    @Nullable Object[] compiled = arguments.get();
    Supplier<String> text = () -> Arrays.deepToString(arguments.get()) + Printer.print(routine);
    Object[] expected = Interpreter.run(routine, Arrays.asList(interpreted), MEMBERS).toArray();
    assertArrayEquals(expected, run(routine, kernel, compiled), text);
    assertArrayEquals(interpreted, compiled, text);
  }

  static @Nullable Object[] run(
      Routine routine, MethodHandle kernel, @Nullable Object[] arguments) {
    List<Type> types = Erasure.types(routine.body().yields());
    Object result;
    try {
      result = kernel.invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new AssertionError(Printer.print(routine), e);
    }
    if (types.size() < 2) {
      return Arrays.copyOf(new Object[] {result}, types.size());
    }
    if (!(result instanceof long[] bits)) {
      return (Object[]) result;
    }
    Object[] values = new Object[bits.length];
    Arrays.setAll(values, i -> box(types.get(i).lane(), bits[i]));
    return values;
  }

  static Object box(Prim type, long bits) {
    return switch (type) {
      case BOOL -> Boolean.valueOf((bits & 1) != 0);
      case BYTE, UBYTE -> Byte.valueOf((byte) bits);
      case SHORT -> Short.valueOf((short) bits);
      case CHAR -> Character.valueOf((char) bits);
      case INT -> Integer.valueOf((int) bits);
      case LONG -> Long.valueOf(bits);
      case FLOAT -> Float.valueOf(Float.intBitsToFloat((int) bits));
      case DOUBLE -> Double.valueOf(Arithmetic.toDouble(type, bits));
    };
  }

  private static MethodHandle find(FieldRef ref, boolean getter) {
    try {
      var field = Objects.requireNonNull(ref.owner().loaded()).getDeclaredField(ref.name());
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      return getter ? lookup.unreflectGetter(field) : lookup.unreflectSetter(field);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(ref.name(), e);
    }
  }
}
