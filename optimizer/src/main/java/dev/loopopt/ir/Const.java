package dev.loopopt.ir;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A constant. One of vector type holds the same value in every lane; one of reference type is null.
 *
 * @param bits an integer's value, or a floating-point number's raw bits
 */
public record Const(Type type, long bits) implements Expr {
  public static final Const TRUE = new Const(Prim.BOOL, 1);
  public static final Const FALSE = new Const(Prim.BOOL, 0);

  public Const {
    bits = type.isReference() ? 0 : type.lane().wrap(bits);
  }

  public static Const of(int value) {
    return new Const(Prim.INT, value);
  }

  public static Const ofLong(long value) {
    return new Const(Prim.LONG, value);
  }

  /** The floating-point {@code value}, rounded to {@code type}. */
  public static Const floating(Type type, double value) {
    return new Const(type, Arithmetic.fromDouble(type.lane(), value));
  }

  /** Zero, false or null. */
  public static Const zero(Type type) {
    return new Const(type, 0);
  }

  /** Whether {@code expr} is a constant with these bits. */
  public static boolean is(Expr expr, long bits) {
    return expr instanceof Const constant && constant.bits == bits;
  }

  @Override
  public Set<Var> vars() {
    return Set.of();
  }

  // Constants are hashed for every expression; a record's generated methods are slow to start.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Const that && bits == that.bits && type.equals(that.type);
  }

  @Override
  public int hashCode() {
    return type.hashCode() * 31 + Long.hashCode(bits);
  }

  @Override
  public String toString() {
    if (type.isReference()) {
      return "null";
    }
    Prim lane = type.lane();
    return lane.isFloating() ? "" + Arithmetic.toDouble(lane, bits) : "" + bits;
  }
}
