package dev.loopopt.vector;

import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;

/** A value that the previous iteration computed without it: its vector, delayed by one lane. */
record Previous(Var carried, Expr next) implements Recurrence {
  @Override
  public void enter(Stage stage) {
    stage.values().defer(carried, () -> delay(stage));
  }

  @Override
  public void leave(Stage stage) {
    stage.values().of(carried);
  }

  private List<Expr> delay(Stage stage) {
    // Masks have no shuffles, so flags travel as integers.
    Prim own = carried.type().lane();
    Prim type = own == Prim.BOOL ? Vectors.integer(stage.bits()) : own;
    List<Expr> updates = stage.values().of(Exprs.convert(next, type));
    Expr initial = Exprs.convert(stage.initial(carried), type);
    Var last = stage.carry(Vectors.broadcast(initial, stage.lanes()));
    List<Expr> parts = new ArrayList<>();
    Expr before = last;
    for (Expr update : updates) {
      parts.add(Exprs.convert(Vectors.delayed(before, update), own));
      before = update;
    }
    stage.next(last, before);
    stage.result(carried, Exprs.convert(lastActive(last, stage), own));
    return parts;
  }

  private static Expr lastActive(Expr vector, Stage stage) {
    int lanes = stage.lanes();
    if (!stage.isMasked()) {
      return Vectors.lane(vector, lanes - 1);
    }
    Prim type = vector.type().lane();
    Prim integer = Vectors.integer(type.bits());
    Expr bits = Vectors.reinterpret(vector, integer);
    Expr alone = Exprs.select(stage.lastLane(), bits, Const.zero(bits.type()));
    return Exprs.apply(Op.REINTERPRET, type, Vectors.fold(Op.OR, List.of(alone)));
  }
}
