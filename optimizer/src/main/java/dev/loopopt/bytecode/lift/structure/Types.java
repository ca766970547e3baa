package dev.loopopt.bytecode.lift.structure;

import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import java.util.List;

/** Reconciles the types of values that meet. The IR tells arrays apart, but not classes. */
final class Types {
  private Types() {}

  /** {@code value} as a {@code type} to which the JVM's verifier found it assignable. */
  static Expr coerce(Expr value, Type type) {
    if (type instanceof Prim prim) {
      return Exprs.convert(value, prim);
    }
    if (value instanceof Const) {
      return Const.zero(type);
    }
    return haveOneShape(value.type(), type) ? value : Exprs.apply(Op.AS, widest(type), value);
  }

  static boolean haveOneShape(Type a, Type b) {
    return widest(a).equals(widest(b));
  }

  /** A type for all of {@code values}. A null constant fits any. */
  static Type common(List<Expr> values) {
    Type common = null;
    for (Expr value : values) {
      if (!(value instanceof Const)) {
        common = common == null ? value.type() : common(common, value.type());
      }
    }
    return common == null ? values.get(0).type() : common;
  }

  private static Type common(Type a, Type b) {
    if (a.equals(b)) {
      return a;
    }
    if (a instanceof Type.Array first
        && b instanceof Type.Array second
        && first.element().isReference()
        && second.element().isReference()) {
      return new Type.Array(common(first.element(), second.element()));
    }
    return Type.Instance.OBJECT;
  }

  /** The same shape with {@code Object} for any class, so that testing for it loads nothing. */
  private static Type widest(Type type) {
    if (type instanceof Type.Array array) {
      return new Type.Array(widest(array.element()));
    }
    return type instanceof Type.Instance ? Type.Instance.OBJECT : type;
  }
}
