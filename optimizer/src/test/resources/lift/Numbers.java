/** Every numeric instruction and modelled method, on the values where they differ. */
public class Numbers {
  static final int[] INTS = {
    0, 1, -1, 7, -8, 33, 0xD801, 0xDC01, Integer.MIN_VALUE, Integer.MAX_VALUE
  };
  static final long[] LONGS = {0, 1, -1, 7, -8, 65, 1L << 32, Long.MIN_VALUE, Long.MAX_VALUE};
  static final double[] REALS = {0, -0.0, 0.5, -2.5, 3e9, -1e300, Double.NaN, 1 / 0.0};

  static long hash;

  static void mix(long value) {
    hash = hash * 1_000_003 + value + (hash >>> 40);
  }

  static void mix(double value) {
    mix(Double.doubleToLongBits(value));
  }

  static void mix(boolean value) {
    mix(value ? 1 : 2);
  }

  public static void ints() {
    for (int a : INTS) {
      for (int b : INTS) {
        mix(a + b);
        mix(a - b);
        mix(a * b);
        mix(-a);
        mix(a & b);
        mix(a | b);
        mix(a ^ b);
        mix(a << b);
        mix(a >> b);
        mix(a >>> b);
        mix((float) a);
        mix((double) a);
        mix(Math.abs(a));
        mix(Math.min(a, b));
        mix(StrictMath.max(a, b));
        mix(Math.floorMod(a, 8));
        mix(Math.floorDiv(a, 4));
        mix(a < b);
        mix(a <= b);
        mix(a > b);
        mix(a >= b);
        mix(a == b);
        mix(a != b);
        mix(Integer.bitCount(a));
        mix(Integer.numberOfLeadingZeros(a));
        mix(Integer.numberOfTrailingZeros(a));
        mix(Integer.lowestOneBit(a));
        mix(Integer.highestOneBit(a));
        mix(Integer.rotateLeft(a, b));
        mix(Integer.rotateRight(a, b));
        mix(Integer.reverseBytes(a));
        mix(Integer.compare(a, b));
        mix(Integer.compare(a, b) <= 0);
        mix(Integer.compareUnsigned(a, b));
        mix(Integer.signum(a));
        mix(Integer.sum(a, b));
        mix((byte) a);
        mix((char) a);
        mix((short) a);
        mix(Integer.toUnsignedLong(a));
        mix(Byte.toUnsignedInt((byte) a));
        mix(Short.toUnsignedLong((short) a));
        mix(Short.reverseBytes((short) a));
        mix(Character.reverseBytes((char) a));
        mix(Character.isHighSurrogate((char) a));
        mix(Character.isLowSurrogate((char) a));
        mix(Character.isSurrogate((char) a));
        mix(Math.multiplyFull(a, b));
        mix(Float.intBitsToFloat(a));
        if (b == 0) continue;
        mix(a / b);
        mix(a % b);
        mix(Math.floorDiv(a, b));
        mix(Math.floorMod(a, b));
        mix(Integer.divideUnsigned(a, b));
        mix(Integer.remainderUnsigned(a, b));
      }
    }
  }

  public static void asciiCharacters() {
    for (int radix = 1; radix < 39; radix += 3) {
      for (int c = 0; c < 128; c++) {
        classify((char) c, radix);
      }
    }
  }

  public static void coldOtherCharacters() {
    for (int c = 120; c < 260; c++) {
      classify((char) c, 36);
    }
  }

  static void classify(char c, int radix) {
    mix(Character.isDigit(c));
    mix(Character.isUpperCase(c));
    mix(Character.isLowerCase((int) c));
    mix(Character.isLetter(c));
    mix(Character.isAlphabetic(c));
    mix(Character.isLetterOrDigit(c));
    mix(Character.isWhitespace(c));
    mix(Character.toLowerCase(c));
    mix(Character.toUpperCase((int) c));
    mix(Character.digit(c, radix));
  }

  public static void longs() {
    for (long a : LONGS) {
      for (long b : LONGS) {
        mix(a + b);
        mix(a - b);
        mix(a * b);
        mix(-a);
        mix(a & b);
        mix(a | b);
        mix(a ^ b);
        mix(a << b);
        mix(a >> b);
        mix(a >>> b);
        mix((float) a);
        mix((double) a);
        mix(Math.abs(a));
        mix(Math.min(a, b));
        mix(StrictMath.max(a, b));
        mix(Math.floorMod(a, 8));
        mix(Math.floorDiv(a, 4));
        mix(a < b);
        mix(a <= b);
        mix(a > b);
        mix(a >= b);
        mix(a == b);
        mix(a != b);
        mix(Long.bitCount(a));
        mix(Long.numberOfLeadingZeros(a));
        mix(Long.numberOfTrailingZeros(a));
        mix(Long.lowestOneBit(a));
        mix(Long.highestOneBit(a));
        mix(Long.rotateLeft(a, (int) b));
        mix(Long.rotateRight(a, (int) b));
        mix(Long.reverseBytes(a));
        mix(Long.compare(a, b));
        mix(Long.compare(a, b) <= 0);
        mix(Long.compareUnsigned(a, b));
        mix(Long.signum(a));
        mix(Long.sum(a, b));
        mix((int) a);
        mix(Math.multiplyHigh(a, b));
        mix(Math.floorMod(a, -7));
        mix(Double.longBitsToDouble(a));
        if (b == 0) continue;
        mix(a / b);
        mix(a % b);
        mix(Math.floorDiv(a, b));
        mix(Math.floorMod(a, b));
      }
    }
  }

  public static void doubles() {
    for (double a : REALS) {
      for (double b : REALS) {
        mix(a + b);
        mix(a - b);
        mix(a * b);
        mix(a / b);
        mix(a % b);
        mix(-a);
        mix((int) a);
        mix((long) a);
        mix(!(a < b));
        mix(!(a >= b));
        mix(Math.abs(a));
        mix(Math.min(a, b));
        mix(Math.max(a, b));
        mix(Math.round(a));
        mix(Math.signum(a));
        mix(Math.fma(a, b, a));
        mix(Math.copySign(a, b == b ? b : 1));
        mix(a < b);
        mix(a <= b);
        mix(a > b);
        mix(a >= b);
        mix(a == b);
        mix(a != b);
        mix(Double.compare(a, b));
        mix(Double.compare(a, b) > 0);
        mix(Double.isNaN(a));
        mix(Double.isInfinite(a));
        mix(Double.isFinite(a));
        mix((float) a);
        mix(Math.sqrt(a));
        mix(Math.floor(a));
        mix(Math.ceil(a));
        mix(Math.rint(a));
        mix(Math.exp(a));
        mix(Math.log(a));
        mix(Math.sin(a));
        mix(Math.pow(a, b));
      }
    }
  }

  public static void floats() {
    for (double x : REALS) {
      for (double y : REALS) {
        float a = (float) x, b = (float) y;
        mix(a + b);
        mix(a - b);
        mix(a * b);
        mix(a / b);
        mix(a % b);
        mix(-a);
        mix((int) a);
        mix((long) a);
        mix(!(a < b));
        mix(!(a >= b));
        mix(Math.abs(a));
        mix(Math.min(a, b));
        mix(Math.max(a, b));
        mix(Math.round(a));
        mix(Math.signum(a));
        mix(Math.fma(a, b, a));
        mix(Math.copySign(a, b == b ? b : 1));
        mix(a < b);
        mix(a <= b);
        mix(a > b);
        mix(a >= b);
        mix(a == b);
        mix(a != b);
        mix(Float.compare(a, b));
        mix(Float.compare(a, b) > 0);
        mix(Float.isNaN(a));
        mix(Float.isInfinite(a));
        mix(Float.isFinite(a));
        mix(Float.floatToIntBits(a));
      }
    }
  }

  public static Object narrowElements() {
    boolean[] flags = new boolean[INTS.length];
    byte[] bytes = new byte[INTS.length];
    char[] chars = new char[INTS.length];
    short[] shorts = new short[INTS.length];
    for (int i = 0; i < INTS.length; i++) {
      flags[i] = INTS[i] > 0;
      bytes[i] = (byte) INTS[i];
      chars[i] = (char) INTS[i];
      shorts[i] = (short) INTS[i];
      mix(flags[i] ? bytes[i] + chars[i] : shorts[i]);
    }
    return new Object[] {flags, bytes, chars, shorts};
  }

  public static void addIntsExactly() {
    for (int x = 1; ; x = Math.addExact(x, x)) mix(x);
  }

  public static void addLongsExactly() {
    for (long x = -1; ; x = Math.addExact(x, x)) mix(x);
  }

  public static void subtractIntsExactly() {
    for (int x = 3; ; x = Math.subtractExact(-x, x)) mix(x);
  }

  public static void subtractLongsExactly() {
    for (long x = 3; ; x = Math.subtractExact(-x, x)) mix(x);
  }

  public static void multiplyIntsExactly() {
    for (int x = 1; ; x = Math.multiplyExact(x, -3)) mix(x);
  }

  public static void multiplyLongsExactly() {
    for (long x = 1; ; x = Math.multiplyExact(x, -3)) mix(x);
  }

  public static void incrementIntsExactly() {
    for (int x = Integer.MAX_VALUE - 3; ; x = Math.incrementExact(x)) mix(x);
  }

  public static void decrementLongsExactly() {
    for (long x = Long.MIN_VALUE + 3; ; x = Math.decrementExact(x)) mix(x);
  }

  public static void negateLongsExactly() {
    for (long x = 1; ; x = Math.negateExact(x * 2)) mix(x);
  }

  public static void narrowLongsExactly() {
    for (long x = 1; ; x = Math.toIntExact(x * 2)) mix(x);
  }

  public static void checksIndex() {
    for (int i = 0; ; i++) mix(java.util.Objects.checkIndex(i, 5));
  }
}
