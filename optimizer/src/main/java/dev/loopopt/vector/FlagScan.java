package dev.loopopt.vector;

import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * A flag that iterations set, clear, flip or keep, and read: inside quotes, inside a comment. Each
 * update is {@code (flag & !forgets) ^ flips}. Two of those compose into one, so a vector is
 * scanned in a logarithmic number of rounds.
 */
record FlagScan(Var carried, Expr next) implements Recurrence {
  @Override
  public void enter(Stage stage) {
    Scan.defer(carried, next, () -> scan(stage), stage);
  }

  @Override
  public void leave(Stage stage) {
    stage.values().of(carried);
  }

  private List<Expr> scan(Stage stage) {
    Expr fromClear = Flags.given(next, carried, false);
    Expr fromSet = Flags.given(next, carried, true);
    Expr forgetting =
        fromSet.equals(Exprs.not(fromClear)) ? Const.FALSE : Exprs.eq(fromSet, fromClear);
    List<Expr> flipping = Vectors.and(stage.active(), stage.values().of(fromClear));
    List<Expr> forgotten = Vectors.and(stage.active(), stage.values().of(forgetting));
    // Masks have no shuffles, so flags travel as integers.
    Prim type = Vectors.integer(stage.bits());
    int lanes = stage.lanes();
    Var total = stage.carry(Vectors.broadcast(Exprs.convert(stage.initial(carried), type), lanes));
    List<Expr> before = new ArrayList<>();
    List<Expr> after = new ArrayList<>();
    Expr running = total;
    for (int part = 0; part < stage.unroll(); part++) {
      Expr flips = Exprs.convert(flipping.get(part), type);
      Expr forgets = Exprs.convert(forgotten.get(part), type);
      for (IntUnaryOperator earlier : Scan.rounds(lanes, type)) {
        flips = update(moved(flips, earlier), forgets, flips);
        forgets = Exprs.or(forgets, moved(forgets, earlier));
      }
      Expr updated = update(running, forgets, flips);
      before.add(Exprs.convert(Vectors.delayed(running, updated), Prim.BOOL));
      after.add(Exprs.convert(updated, Prim.BOOL));
      running = update(running, moved(forgets, k -> lanes - 1), moved(flips, k -> lanes - 1));
    }
    stage.values().bind(next, after);
    stage.next(total, running);
    stage.result(carried, Exprs.convert(Vectors.lane(total, 0), Prim.BOOL));
    return before;
  }

  private static Expr update(Expr flags, Expr forgets, Expr flips) {
    return Exprs.of(Op.XOR, Exprs.and(flags, Exprs.not(forgets)), flips);
  }

  private static Expr moved(Expr vector, IntUnaryOperator position) {
    return Const.is(vector, 0)
        ? vector
        : Vectors.shuffle(vector, vector, vector.type().lanes(), position);
  }
}
