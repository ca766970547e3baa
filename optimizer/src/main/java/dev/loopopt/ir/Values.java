package dev.loopopt.ir;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Run-time values as the {@link Interpreter} holds them: a reference is itself, and a scalar or a
 * vector is a {@code long[]} of its lanes in the encoding of {@link Const#bits}.
 */
final class Values {
  private Values() {}

  static long[] lanes(@Nullable Object value) {
    return (long[]) Objects.requireNonNull(value);
  }

  static long[] of(boolean value) {
    return new long[] {value ? 1 : 0};
  }

  static @Nullable Object unbox(Type type, @Nullable Object boxed) {
    return type instanceof Prim prim ? new long[] {bits(prim, boxed)} : boxed;
  }

  static @Nullable Object box(Type type, @Nullable Object value) {
    return type instanceof Prim prim ? boxed(prim, lanes(value)[0]) : value;
  }

  static long bits(Prim type, @Nullable Object boxed) {
    if (boxed instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    if (boxed instanceof Character character) {
      return type.wrap(character);
    }
    Number number = (Number) Objects.requireNonNull(boxed);
    return type.isFloating()
        ? Arithmetic.fromDouble(type, number.doubleValue())
        : type.wrap(number.longValue());
  }

  static Object boxed(Prim type, long bits) {
    return switch (type) {
      case BOOL -> bits != 0;
      case BYTE, UBYTE -> (byte) bits;
      case SHORT -> (short) bits;
      case CHAR -> (char) bits;
      case INT -> (int) bits;
      case LONG -> bits;
      case FLOAT -> Float.intBitsToFloat((int) bits);
      case DOUBLE -> Double.longBitsToDouble(bits);
    };
  }

  /** Whether {@code actual} is {@code type} itself. */
  static boolean isExactly(Class<?> actual, Type type) {
    if (type instanceof Type.Instance named && named.loaded() == null) {
      return actual.getName().replace('.', '/').equals(named.name());
    }
    if (type instanceof Type.Array array) {
      return actual.isArray() && isExactly(actual.getComponentType(), array.element());
    }
    return Type.of(actual).equals(type);
  }

  /** Whether {@code actual} is {@code type} or one of its subtypes. */
  static boolean isSubtype(@Nullable Class<?> actual, Type type) {
    if (actual == null) {
      return false;
    }
    if (type instanceof Type.Array array) {
      return isSubtype(actual.getComponentType(), array.element());
    }
    if (type instanceof Type.Instance named && named.loaded() != null) {
      return named.loaded().isAssignableFrom(actual);
    }
    for (Class<?> implemented : actual.getInterfaces()) {
      if (isSubtype(implemented, type)) {
        return true;
      }
    }
    return isExactly(actual, type) || isSubtype(actual.getSuperclass(), type);
  }
}
