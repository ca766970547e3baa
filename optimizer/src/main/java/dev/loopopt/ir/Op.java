package dev.loopopt.ir;

import java.util.Locale;

/**
 * The pure operations. Each means what Java means by it, and {@link Arithmetic} computes it. All
 * are total: where Java throws, the lifter adds a {@link Stmt.Check} of its own.
 */
public enum Op {
  ADD(Form.SAME, 2),
  SUB(Form.SAME, 2),
  MUL(Form.SAME, 2),
  /** An integer divisor of zero counts as one. */
  DIV(Form.SAME, 2),
  /** An integer divisor of zero counts as one. */
  REM(Form.SAME, 2),
  NEG(Form.SAME, 1),
  MIN(Form.SAME, 2),
  MAX(Form.SAME, 2),
  ABS(Form.SAME, 1),
  AND(Form.SAME, 2),
  OR(Form.SAME, 2),
  XOR(Form.SAME, 2),
  NOT(Form.SAME, 1),

  /** Shifts take a count of the operand's own type, modulo its width in bits. */
  SHL(Form.SAME, 2),
  /** Fills with the sign of a signed type, else with zeros. */
  SHR(Form.SAME, 2),
  USHR(Form.SAME, 2),
  ROTATE_LEFT(Form.SAME, 2),
  BIT_COUNT(Form.SAME, 1),
  LEADING_ZEROS(Form.SAME, 1),
  TRAILING_ZEROS(Form.SAME, 1),
  REVERSE_BYTES(Form.SAME, 1),
  /** The upper half of the double-width product. */
  MUL_HIGH(Form.SAME, 2),
  ADD_SATURATED(Form.SAME, 2),
  SUB_SATURATED(Form.SAME, 2),
  /** {@code (a + b + 1) >> 1} without overflow, for types narrower than {@code long}. */
  AVERAGE(Form.SAME, 2),

  SQRT(Form.SAME, 1),
  FLOOR(Form.SAME, 1),
  CEIL(Form.SAME, 1),
  RINT(Form.SAME, 1),
  FMA(Form.SAME, 3),

  // Only the JVM's own Math methods may compute these, on doubles. They are never folded.
  EXP(Form.LIBRARY, 1),
  LOG(Form.LIBRARY, 1),
  LOG10(Form.LIBRARY, 1),
  SIN(Form.LIBRARY, 1),
  COS(Form.LIBRARY, 1),
  TAN(Form.LIBRARY, 1),
  TANH(Form.LIBRARY, 1),
  POW(Form.LIBRARY, 2),

  /** Also compares references. */
  EQ(Form.COMPARE, 2),
  /** False when either side is NaN, as is {@link #LE}. */
  LT(Form.COMPARE, 2),
  LE(Form.COMPARE, 2),

  /** {@code condition ? a : b}. Vectors take a mask as the condition. */
  SELECT(Form.CHOICE, 3),

  /** Java's cast. {@code BOOL} converts to 0 or 1, and from an integer's lowest bit. */
  CONVERT(Form.CAST, 1),
  /** {@code Math.round}: {@code float} to {@code int}, {@code double} to {@code long}. */
  ROUND(Form.CAST, 1),
  /** A floating-point number's whole part as an {@code int}; the least one if that does not fit. */
  TRUNCATE(Form.CAST, 1),
  /** Narrows an integer, clamping it to the result type's range. */
  SATURATE(Form.CAST, 1),
  /** The same bits as another type of the same total size. Lane 0 holds the lowest. */
  REINTERPRET(Form.SPECIAL, 1),

  /** An array's length, or zero for null. */
  LENGTH(Form.REFERENCE, 1),
  /**
   * The lowest six bits of the address of an array's elements. Only machine code has it, and it
   * holds for one call. Code must mean the same whatever it gives.
   */
  ADDRESS(Form.REFERENCE, 1),
  /** An element of an array of arrays that nothing else can change; null when out of range. */
  ROW(Form.REFERENCE, 2),
  /** Java's {@code instanceof}. The second operand is a null constant of the type to test for. */
  INSTANCE_OF(Form.REFERENCE, 2),
  /** As {@link #INSTANCE_OF}, but false for subclasses. */
  HAS_CLASS(Form.REFERENCE, 2),
  /** The reference as the result type, or null if it is not of that type. */
  AS(Form.REFERENCE, 1),

  /** A scalar in every lane. */
  BROADCAST(Form.SPECIAL, 1),
  /** A vector of the given constants, one per lane. */
  LANES(Form.SPECIAL, Op.VARIADIC),
  /** The scalar in a vector's lane; the lane number is an {@code int} constant. */
  EXTRACT(Form.SPECIAL, 2),
  /**
   * Picks lanes from two vectors of one type laid end to end. The third operand is {@link #LANES}
   * of {@code int} positions, one per lane of the result, where -1 gives zero.
   */
  SHUFFLE(Form.SPECIAL, 3),
  /**
   * Looks up each lane of the second operand, modulo the number of entries, in the table that the
   * first holds. The indices are integers as wide as the entries; their number may differ.
   */
  PERMUTE(Form.SPECIAL, 2),
  /** The lanes of a vector that a mask selects, moved to the front, then zeros. */
  COMPRESS(Form.SPECIAL, 2),
  /** The first lanes of a vector, spread to the lanes that a mask selects; zeros elsewhere. */
  EXPAND(Form.SPECIAL, 2),
  /** The mask of the lanes whose number is below an {@code int}, which may have any value. */
  FIRST_LANES(Form.SPECIAL, 1),
  /** A mask as a {@code long} with lane 0 in its lowest bit. */
  MASK_BITS(Form.SPECIAL, 1),
  /** Multiplies {@code short} lanes and adds neighbours: half as many {@code int} lanes. */
  MUL_ADD_PAIRS(Form.SPECIAL, 2),
  /** Adds the distances of {@code ubyte} lanes in groups of eight, into {@code long} lanes. */
  SUM_ABS_DIFFS(Form.SPECIAL, 2);

  /** The arity of an operation that takes any number of operands. */
  public static final int VARIADIC = -1;

  /** How the operands' types relate to the result's. */
  public enum Form {
    /** Operands and result have one type. */
    SAME,
    /** As {@link #SAME}, computed by the {@code Math} method of the operation's name. */
    LIBRARY,
    /** Operands of one type give a {@code BOOL} or a mask. */
    COMPARE,
    /** A condition, then two operands of the result's type. */
    CHOICE,
    /** The lane type changes and the number of lanes stays. */
    CAST,
    /** The first operand is a reference. */
    REFERENCE,
    /** Described at the operation. */
    SPECIAL
  }

  private final Form form;
  private final int arity;

  Op(Form form, int arity) {
    this.form = form;
    this.arity = arity;
  }

  public Form form() {
    return form;
  }

  public int arity() {
    return arity;
  }

  /** Whether each lane of the result depends on the same lane of the operands alone. */
  public boolean isLanewise() {
    return form != Form.REFERENCE && form != Form.SPECIAL;
  }

  public boolean isCommutative() {
    return switch (this) {
      case ADD, MUL, MIN, MAX, AND, OR, XOR, EQ, MUL_HIGH, ADD_SATURATED, AVERAGE -> true;
      default -> false;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
