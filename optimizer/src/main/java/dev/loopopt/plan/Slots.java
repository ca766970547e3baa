package dev.loopopt.plan;

import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;

/** Passes primitives of any type through a {@code long[]}. */
final class Slots {
  private Slots() {}

  static void put(Expr slots, Expr slot, Expr value, Builder out) {
    Expr bits = Exprs.apply(Op.REINTERPRET, value.type().lane().asBits(), value);
    out.store(slots, slot, Exprs.convert(bits, Prim.LONG));
  }

  static Expr get(Expr slots, Expr slot, Type type, Builder out) {
    Expr bits = Exprs.convert(out.load(slots, slot), type.lane().asBits());
    return Exprs.apply(Op.REINTERPRET, type, bits);
  }
}
