package dev.loopopt.analysis;

import dev.loopopt.ir.Callee;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The JDK methods that lifted code calls; it calls no others. Each takes only its receiver, has no
 * effect, and gives the same answer for the same receiver throughout a kernel, since nothing that a
 * kernel can do changes a string, a box, a list or a buffer's bounds.
 *
 * <p>A call cannot throw once the checks in front of it hold: the receiver is not null and has the
 * method's class, and for a buffer's array and offset, {@link #BUFFER_HAS_ARRAY} is true.
 */
public final class JdkCalls {
  public static final MethodRef STRING_LENGTH = method(String.class, "length", int.class);
  public static final MethodRef STRING_CHARS = method(String.class, "toCharArray", char[].class);
  public static final MethodRef LIST_SIZE = method(ArrayList.class, "size", int.class);
  public static final MethodRef LIST_ELEMENTS = method(ArrayList.class, "toArray", Object[].class);
  public static final MethodRef BUFFER_LIMIT = method(Buffer.class, "limit", int.class);
  public static final MethodRef BUFFER_POSITION = method(Buffer.class, "position", int.class);
  public static final MethodRef BUFFER_CAPACITY = method(Buffer.class, "capacity", int.class);
  public static final MethodRef BUFFER_REMAINING = method(Buffer.class, "remaining", int.class);
  public static final MethodRef BUFFER_HAS_ARRAY = method(Buffer.class, "hasArray", boolean.class);
  public static final MethodRef BUFFER_ARRAY_OFFSET =
      method(Buffer.class, "arrayOffset", int.class);
  public static final MethodRef BUFFER_ORDER = method(ByteBuffer.class, "order", ByteOrder.class);

  /** What {@link #BUFFER_ORDER} is compared with. */
  public static final FieldRef BIG_ENDIAN =
      new FieldRef(instance(ByteOrder.class), "BIG_ENDIAN", instance(ByteOrder.class), true);

  private static final Map<Prim, MethodRef> BUFFER_ARRAYS = new EnumMap<>(Prim.class);
  private static final Map<Prim, MethodRef> UNBOXERS = new EnumMap<>(Prim.class);

  static {
    define(Prim.BYTE, Byte.class, ByteBuffer.class);
    define(Prim.SHORT, Short.class, ShortBuffer.class);
    define(Prim.CHAR, Character.class, CharBuffer.class);
    define(Prim.INT, Integer.class, IntBuffer.class);
    define(Prim.LONG, Long.class, LongBuffer.class);
    define(Prim.FLOAT, Float.class, FloatBuffer.class);
    define(Prim.DOUBLE, Double.class, DoubleBuffer.class);
    UNBOXERS.put(Prim.BOOL, method(Boolean.class, "booleanValue", boolean.class));
  }

  private static final List<MethodRef> SINGLES =
      List.of(
          STRING_LENGTH,
          STRING_CHARS,
          LIST_SIZE,
          LIST_ELEMENTS,
          BUFFER_LIMIT,
          BUFFER_POSITION,
          BUFFER_CAPACITY,
          BUFFER_REMAINING,
          BUFFER_HAS_ARRAY,
          BUFFER_ARRAY_OFFSET,
          BUFFER_ORDER);

  private JdkCalls() {}

  /** The array that a heap buffer of this element type reads and writes. */
  public static MethodRef bufferArray(Prim element) {
    return Objects.requireNonNull(BUFFER_ARRAYS.get(element));
  }

  /** {@code Integer.intValue} and its like. */
  public static MethodRef unbox(Prim type) {
    return Objects.requireNonNull(UNBOXERS.get(type));
  }

  /** Whether this is one of the methods here. */
  public static boolean isInvariant(Callee callee) {
    return isAmong(callee, SINGLES)
        || isAmong(callee, BUFFER_ARRAYS.values())
        || isAmong(callee, UNBOXERS.values());
  }

  /**
   * Whether the call copies all of its receiver's contents. The new array aliases nothing and is
   * never written. Its cost is repaid only by a loop that reads much of it.
   */
  public static boolean copies(Callee callee) {
    return isAmong(callee, List.of(STRING_CHARS, LIST_ELEMENTS));
  }

  /** Whether the call gives a number, and needs no check but that of its receiver's class. */
  public static boolean isPlainGetter(Callee callee) {
    return isInvariant(callee)
        && ((MethodRef) callee).result() instanceof Prim
        && !callee.equals(BUFFER_ARRAY_OFFSET);
  }

  private static boolean isAmong(Callee callee, Collection<MethodRef> methods) {
    for (MethodRef method : methods) {
      if (callee instanceof MethodRef other
          && other.name().equals(method.name())
          && other.owner().name().equals(method.owner().name())
          && other.params().isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private static void define(Prim type, Class<?> box, Class<?> buffer) {
    Class<?> primitive = type.javaClass();
    UNBOXERS.put(type, method(box, primitive.getName() + "Value", primitive));
    BUFFER_ARRAYS.put(type, method(buffer, "array", primitive.arrayType()));
  }

  private static MethodRef method(Class<?> owner, String name, Class<?> result) {
    return new MethodRef(MethodRef.Kind.VIRTUAL, instance(owner), name, List.of(), Type.of(result));
  }

  private static Type.Instance instance(Class<?> type) {
    return (Type.Instance) Type.of(type);
  }
}
