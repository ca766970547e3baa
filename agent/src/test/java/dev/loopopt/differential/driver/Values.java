package dev.loopopt.differential.driver;

import dev.loopopt.differential.generator.Dice;
import java.lang.reflect.Array;

/** The kinds of data that arrays are filled with. */
enum Values {
  /** From 1 to 100, with an outlier or two: rare conditions hold late or never. */
  QUIET,
  /** Like {@link #QUIET}, and all arrays start equal. */
  ALIKE,
  /** Few distinct values, so that comparisons tie. */
  SMALL,
  /** Any bits in integers; fractions in floating point. */
  RANDOM,
  /** The ends of each type, NaN, infinities, signed zeros, and halves. */
  EXTREME;

  private static final long[] INTEGERS = {
    0,
    1,
    -1,
    127,
    -128,
    255,
    256,
    32_767,
    -32_768,
    65_535,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    (1 << 24) + 1,
    1L << 32,
    (1L << 53) + 1,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };
  private static final double[] REALS = {
    0.0,
    -0.0,
    0.0,
    -0.0,
    1,
    -1,
    0.5,
    -0.5,
    2.5,
    -1.5,
    0.49999999999999994,
    0.49999997f,
    8_388_609,
    0x1p31,
    -0x1p31,
    0x1p63,
    0x1p52 + 1,
    Float.MAX_VALUE,
    Float.MIN_VALUE,
    Double.MAX_VALUE,
    Double.MIN_VALUE,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY
  };

  /** An array of primitives, with any outliers among its first {@code used} elements. */
  Object array(Class<?> element, int length, int used, Dice dice) {
    Object array = Array.newInstance(element, length);
    Dice source = this == ALIKE ? new Dice(0) : dice;
    for (int i = 0; i < length; i++) {
      set(array, i, source);
    }
    while ((this == QUIET || this == ALIKE) && length > 0 && dice.percent(35)) {
      EXTREME.set(array, dice.between(0, Math.min(used, length - 1)), dice);
    }
    return array;
  }

  Object scalar(Class<?> type, Dice dice) {
    return Array.get(array(type, 1, 0, dice), 0);
  }

  private void set(Object array, int at, Dice dice) {
    if (array instanceof double[] a) {
      a[at] = real(dice);
    } else if (array instanceof float[] a) {
      a[at] = (float) real(dice);
    } else if (array instanceof int[] a) {
      a[at] = (int) integer(dice);
    } else if (array instanceof long[] a) {
      a[at] = integer(dice);
    } else if (array instanceof byte[] a) {
      a[at] = (byte) integer(dice);
    } else if (array instanceof short[] a) {
      a[at] = (short) integer(dice);
    } else if (array instanceof char[] a) {
      a[at] = (char) integer(dice);
    } else {
      ((boolean[]) array)[at] = integer(dice) > 0;
    }
  }

  private long integer(Dice dice) {
    return switch (this) {
      case QUIET, ALIKE -> dice.between(1, 100);
      case SMALL -> dice.between(-3, 3);
      case RANDOM -> dice.bits();
      case EXTREME -> INTEGERS[dice.between(0, INTEGERS.length - 1)];
    };
  }

  private double real(Dice dice) {
    return switch (this) {
      case QUIET, ALIKE -> 50.5 + dice.bits() * 0x1p-63 * 49;
      case SMALL -> dice.between(0, 3) * (dice.percent(50) ? 0.5 : -0.5);
      case RANDOM -> dice.bits() * 0x1p-62;
      case EXTREME -> REALS[dice.between(0, REALS.length - 1)];
    };
  }
}
