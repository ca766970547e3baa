package samples;

/** Hashes results. Unlike {@code Arrays.deepHashCode}, two flipped signs do not cancel. */
public final class Fingerprint {
  private long hash;

  private Fingerprint() {}

  /** Tells apart all bits of numbers, strings and nested arrays, except the payload of a NaN. */
  public static long of(Object value) {
    Fingerprint fingerprint = new Fingerprint();
    fingerprint.add(value);
    return fingerprint.hash;
  }

  private void add(Object value) {
    if (value instanceof Object[] array) {
      for (Object element : array) {
        add(element);
      }
    } else if (value instanceof byte[] array) {
      for (byte element : array) {
        mix(element);
      }
    } else if (value instanceof short[] array) {
      for (short element : array) {
        mix(element);
      }
    } else if (value instanceof char[] array) {
      for (char element : array) {
        mix(element);
      }
    } else if (value instanceof int[] array) {
      for (int element : array) {
        mix(element);
      }
    } else if (value instanceof long[] array) {
      for (long element : array) {
        mix(element);
      }
    } else if (value instanceof float[] array) {
      for (float element : array) {
        mix(Float.floatToIntBits(element));
      }
    } else if (value instanceof double[] array) {
      for (double element : array) {
        mix(Double.doubleToLongBits(element));
      }
    } else if (value instanceof boolean[] array) {
      for (boolean element : array) {
        mix(element ? 1 : 0);
      }
    } else {
      add(String.valueOf(value).toCharArray());
    }
  }

  private void mix(long bits) {
    hash = (hash + bits + 1) * 0xd1342543de82ef95L;
    hash ^= hash >>> 31;
  }
}
