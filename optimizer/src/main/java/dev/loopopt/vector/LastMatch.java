package dev.loopopt.vector;

import dev.loopopt.analysis.Update;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import java.util.List;

/**
 * A flag or position set by the last iteration that matches. Only that index is kept, in a scalar.
 */
record LastMatch(Update update) implements Recurrence {
  @Override
  public void leave(Stage stage) {
    Const none = Const.of(Integer.MIN_VALUE);
    Var latest = stage.carry(none);
    List<Expr> matches = Vectors.and(stage.active(), stage.values().of(update.condition()));
    Var index = stage.loop().index();
    Expr next = latest;
    if (update.value().uses(index)) {
      for (int part = 0; part < matches.size(); part++) {
        Expr after = Exprs.of(Op.LEADING_ZEROS, Vectors.bits(matches.get(part)));
        Expr end = Exprs.add(stage.at(), (long) part * stage.lanes() + Long.SIZE - 1);
        Expr found = Exprs.sub(end, Exprs.convert(after, Prim.INT));
        next = Exprs.select(Vectors.any(List.of(matches.get(part))), found, next);
      }
    } else {
      next = Exprs.select(Vectors.any(matches), stage.at(), latest);
    }
    stage.next(latest, next);
    Expr value = Cloner.substitute(update.value(), index, latest);
    Var carried = update.carried();
    stage.result(carried, Exprs.select(Exprs.eq(latest, none), stage.initial(carried), value));
  }
}
