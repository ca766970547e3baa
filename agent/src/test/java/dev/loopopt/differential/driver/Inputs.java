package dev.loopopt.differential.driver;

import dev.loopopt.differential.generator.Dice;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * The values of a program's fields for one call. They start out ordinary: arrays are distinct,
 * rectangular and long enough. Each depends on its own name and not on the other fields, so that a
 * shrunk program gets the inputs that the whole one got.
 */
final class Inputs {
  private static final List<IntUnaryOperator> OPERATORS =
      List.of(x -> x * 3 + 1, x -> x >> 2, Math::abs);

  final Map<String, Object> values = new LinkedHashMap<>();
  private final Values kind;
  private final int extent;

  /**
   * Makes ordinary inputs.
   *
   * @param habits seeds the values that a kernel may be specialized on
   */
  Inputs(Map<String, Class<?>> fields, Values kind, int extent, long seed, long habits) {
    this.kind = kind;
    this.extent = extent;
    fields.forEach(
        (name, type) ->
            values.put(
                name,
                make(
                    name,
                    type,
                    new Dice(seed + name.hashCode()),
                    new Dice(habits + name.hashCode()))));
  }

  private Object make(String name, Class<?> type, Dice dice, Dice habit) {
    int side = extent + 8;
    int length = 4 * extent + 300;
    return switch (name) {
      case "n" -> extent;
      case "m", "p" -> dice.percent(25) ? extent : dice.between(extent / 3, extent);
      case "width" -> side;
      case "offset0", "offset1" -> dice.between(0, dice.oneOf(2, 9, 70));
      case "stride" -> habit.oneOf(1, 1, 2, 3);
      case "taps" -> habit.between(1, 5);
      case "divisor" ->
          habit.oneOf(1, -1, 2, 3, 7, 16, -5, 1009, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE);
      case "flag" -> habit.percent(70);
      case "operator" -> habit.among(OPERATORS);
      case "ticks" -> 0;
      case "base" -> dice.oneOf(0, -7, 1000, Integer.MIN_VALUE + 1, Integer.MAX_VALUE - extent - 2);
      case "text" ->
          new String(
              (char[]) habit.oneOf(Values.ALIKE, Values.RANDOM).array(char.class, length, 0, dice));
      case "buffer" ->
          ByteBuffer.wrap((byte[]) kind.array(byte.class, length, extent, dice), 3, length - 3)
              .slice()
              .order(habit.oneOf(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN));
      case "indices" -> {
        int[] indices = new int[length];
        Arrays.setAll(indices, i -> dice.between(0, extent));
        yield indices;
      }
      default ->
          !type.isArray()
              ? kind.scalar(type, dice)
              : array(
                  type,
                  name.contains("Flat")
                      ? side * side
                      : type.componentType().isArray() ? side : length,
                  dice);
    };
  }

  private Object array(Class<?> type, int length, Dice dice) {
    Class<?> element = type.componentType();
    if (!element.isArray()) {
      return kind.array(element, length, extent, dice);
    }
    Object[] rows = (Object[]) Array.newInstance(element, length);
    Arrays.setAll(rows, i -> array(element, length, dice));
    return rows;
  }

  int extent() {
    return extent;
  }

  /** The names of the fields that hold arrays, in an order that the seed decides. */
  List<String> arrays(long seed) {
    return shuffled(seed).stream()
        .filter(name -> values.get(name) != null && values.get(name).getClass().isArray())
        .toList();
  }

  List<String> shuffled(long seed) {
    return values.keySet().stream()
        .sorted(Comparator.comparingLong(name -> new Dice(seed + name.hashCode()).bits()))
        .toList();
  }

  /** A copy of an array with another length. */
  static Object resized(Object array, int length) {
    Object copy = Array.newInstance(array.getClass().componentType(), length);
    System.arraycopy(array, 0, copy, 0, Math.min(length, Array.getLength(array)));
    return copy;
  }
}
