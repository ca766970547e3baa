package dev.loopopt.bytecode.lift.structure;

import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.analysis.Value;

/** The contents of a local or a stack entry. Whatever the JVM holds as an int is an {@code INT}. */
public final class Operand implements Value {
  /** A slot that nothing may read. */
  public static final Operand UNUSABLE = unavailable("an object made inside the loop");

  final Expr value;
  final Branches.@Nullable Comparison comparison;
  private final @Nullable Virtual virtual;

  private record Unavailable(String description) implements Virtual {}

  Operand(Expr value, @Nullable Virtual virtual, Branches.@Nullable Comparison comparison) {
    this.value = value;
    this.virtual = virtual;
    this.comparison = comparison;
  }

  /** A value of any scalar or reference type, widened as the JVM's stack does. */
  public static Operand of(Expr value) {
    boolean narrow = value.type() instanceof Prim prim && prim.bits() < Prim.INT.bits();
    return new Operand(narrow ? Exprs.convert(value, Prim.INT) : value, null, null);
  }

  /** An object that exists only as {@code state}, which merges and loops carry along. */
  public static Operand of(Virtual virtual, Expr state) {
    return new Operand(state, virtual, null);
  }

  /** A reference that is harmless as long as it is only passed around. */
  public static Operand unavailable(String description) {
    return of(new Unavailable(description), Const.FALSE);
  }

  /** The value itself; a {@link DeadEnd} for a virtual object. */
  public Expr expr() {
    if (virtual != null) {
      throw DeadEnd.unsupported(virtual.description());
    }
    return value;
  }

  /** The value as a field, element or variable of {@code type} holds it. */
  public Expr as(Type type) {
    return Types.coerce(expr(), type);
  }

  public @Nullable Virtual virtual() {
    return virtual;
  }

  /** The state of a virtual object. */
  public Expr state() {
    return value;
  }

  public boolean isMutable() {
    return virtual != null && virtual.isMutable();
  }

  @Override
  public int getSize() {
    return virtual == null && (value.type() == Prim.LONG || value.type() == Prim.DOUBLE) ? 2 : 1;
  }

  boolean isSame(Operand other) {
    return virtual == other.virtual && value.equals(other.value);
  }

  Operand with(Expr other) {
    return new Operand(other, virtual, null);
  }
}
