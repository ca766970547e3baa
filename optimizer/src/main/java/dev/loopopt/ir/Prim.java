package dev.loopopt.ir;

import java.util.Locale;

/**
 * A scalar type. Integer arithmetic wraps at the type's own width, and the type decides whether
 * comparisons, right shifts and widening are signed. Lifted code computes in Java's four arithmetic
 * types; the narrow ones are array elements, fields and vector lanes.
 */
public enum Prim implements Type {
  BOOL(1, boolean.class),
  BYTE(8, byte.class),
  /** An unsigned byte. No array or field has this type. */
  UBYTE(8, byte.class),
  SHORT(16, short.class),
  CHAR(16, char.class),
  INT(32, int.class),
  LONG(64, long.class),
  FLOAT(32, float.class),
  DOUBLE(64, double.class);

  private final int bits;
  private final Class<?> javaClass;

  Prim(int bits, Class<?> javaClass) {
    this.bits = bits;
    this.javaClass = javaClass;
  }

  public int bits() {
    return bits;
  }

  public int bytes() {
    return (bits + 7) / 8;
  }

  public Class<?> javaClass() {
    return javaClass;
  }

  @Override
  public Prim lane() {
    return this;
  }

  public boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  public boolean isInteger() {
    return !isFloating() && this != BOOL;
  }

  public boolean isUnsigned() {
    return this == BOOL || this == UBYTE || this == CHAR;
  }

  /** The type that holds this one's raw bits: itself, unless it is floating-point. */
  public Prim asBits() {
    return this == FLOAT ? INT : this == DOUBLE ? LONG : this;
  }

  /** The least value of an integer type. */
  public long min() {
    return isUnsigned() ? 0 : -1L << (bits - 1);
  }

  /** The greatest value of an integer type. */
  public long max() {
    return isUnsigned() ? (1L << bits) - 1 : ~min();
  }

  /** The low bits of {@code value}, extended as this type's constants are stored. */
  public long wrap(long value) {
    int spare = 64 - bits;
    return isUnsigned() ? value << spare >>> spare : value << spare >> spare;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
