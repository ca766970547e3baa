package dev.loopopt.differential.driver;

import dev.loopopt.differential.generator.Dice;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Ways to spoil ordinary inputs, each of which some guard must notice. */
enum Oddity {
  NONE,
  ALIASED_ARRAYS,
  SHARED_ROW,
  ALL_ROWS_SHARED,
  ROW_AS_VECTOR,
  LONG_ROW,
  SHORT_ROW,
  NULL_ROW,
  NULL_ARRAY,
  BAD_INDEX,
  ODD_SCALAR;

  /** Returns whether the program has inputs that this applies to. */
  boolean spoil(Inputs inputs, long seed) {
    Dice dice = new Dice(seed);
    Map<String, Object> values = inputs.values;
    List<String> arrays = inputs.arrays(seed);
    return switch (this) {
      case NONE -> true;
      case ALIASED_ARRAYS -> alias(values, arrays, dice);
      case NULL_ARRAY -> !arrays.isEmpty() && values.put(arrays.get(0), null) != null;
      case BAD_INDEX -> {
        if (values.get("indices") instanceof int[] indices) {
          indices[dice.between(0, inputs.extent())] =
              dice.oneOf(-1, indices.length, Integer.MIN_VALUE, 1 << 30);
        }
        yield values.containsKey("indices");
      }
      case ODD_SCALAR -> spoilScalar(inputs, seed, dice);
      default -> spoilRow(inputs, arrays, dice);
    };
  }

  private static boolean alias(Map<String, Object> values, List<String> arrays, Dice dice) {
    boolean aliased = false;
    for (int i = 1; i < arrays.size() && !(aliased && dice.percent(50)); i++) {
      for (String earlier : arrays.subList(0, i)) {
        if (values.get(earlier).getClass() == values.get(arrays.get(i)).getClass()) {
          values.put(arrays.get(i), values.get(earlier));
          aliased = true;
        }
      }
    }
    return aliased;
  }

  private static boolean spoilScalar(Inputs inputs, long seed, Dice dice) {
    int extent = inputs.extent();
    for (String name : inputs.shuffled(seed)) {
      Integer odd =
          switch (name) {
            case "taps" -> dice.oneOf(0, -1, 1, 9);
            case "n", "m", "p" -> dice.oneOf(0, -1, 1, -1000, extent + 9);
            case "offset0", "offset1" -> dice.oneOf(-1, -extent, 4 * extent + 290);
            case "stride", "width" ->
                dice.oneOf(0, -1, 1, 5, extent - 1, 1 << 30, Integer.MIN_VALUE + 1);
            case "base" ->
                dice.oneOf(
                    Integer.MIN_VALUE, Integer.MAX_VALUE - extent, Integer.MAX_VALUE - extent / 2);
            case "divisor" -> 0;
            default -> null;
          };
      if (odd != null) {
        inputs.values.put(name, odd);
        return true;
      }
    }
    return false;
  }

  private boolean spoilRow(Inputs inputs, List<String> arrays, Dice dice) {
    List<Object[]> matrices = new ArrayList<>();
    for (String name : arrays) {
      if (inputs.values.get(name) instanceof Object[] rows) {
        matrices.add(
            rows[0] instanceof Object[] && dice.percent(70)
                ? (Object[]) rows[dice.between(0, inputs.extent())]
                : rows);
      }
    }
    if (matrices.isEmpty()) {
      return false;
    }
    Object[] rows = matrices.get(0);
    Object[] other =
        dice.among(matrices.stream().filter(m -> m.getClass() == rows.getClass()).toList());
    int at = dice.between(0, inputs.extent() / dice.oneOf(1, 3));
    int near =
        dice.percent(60) ? Math.abs(at + dice.between(-2, 2)) : dice.between(0, inputs.extent());
    switch (this) {
      case SHARED_ROW -> rows[at] = other[near];
      case ALL_ROWS_SHARED -> {
        int shift = dice.between(0, 2);
        Object[] before = other.clone();
        for (int i = 0; i < rows.length; i++) {
          rows[i] = before[rows == other ? i / 2 : (i + shift) % before.length];
        }
      }
      case ROW_AS_VECTOR -> {
        return arrays.stream()
            .filter(name -> inputs.values.get(name).getClass() == rows[at].getClass())
            .findFirst()
            .map(name -> rows[at] = inputs.values.get(name))
            .isPresent();
      }
      case LONG_ROW ->
          rows[at] = Inputs.resized(rows[at], Array.getLength(rows[at]) + dice.between(1, 5));
      case SHORT_ROW -> rows[at] = Inputs.resized(rows[at], dice.between(0, inputs.extent()));
      default -> rows[at] = null;
    }
    return true;
  }
}
