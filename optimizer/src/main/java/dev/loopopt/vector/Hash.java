package dev.loopopt.vector;

import dev.loopopt.analysis.Reductions.Reduction;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Var;
import java.util.List;

/**
 * A polynomial hash, {@code h = m * h + x}. Each lane hashes every n-th term with the n-th power of
 * the multiplier, and the lanes are then hashed in turn.
 */
record Hash(Reduction reduction) implements Recurrence {
  @Override
  public void leave(Stage stage) {
    if (stage.isMasked()) {
      throw stage.declined("a hash of a partial vector");
    }
    int lanes = stage.lanes();
    Var carried = reduction.carried();
    Expr initial = Vectors.broadcast(stage.initial(carried), lanes);
    Const zero = Const.zero(initial.type());
    List<Expr> terms = stage.values().of(reduction.term());
    Expr all = zero;
    for (int part = 0; part < terms.size(); part++) {
      // The hash so far is the term before the first, so it belongs to the last lane.
      boolean last = part == terms.size() - 1;
      Var hash =
          stage.carry(
              last ? Vectors.shuffle(initial, initial, lanes, k -> k == lanes - 1 ? k : -1) : zero);
      stage.next(hash, append(hash, stage.step(), terms.get(part)));
      all = append(all, lanes, hash);
    }
    for (int bit = lanes / 2; bit > 0; bit /= 2) {
      all = append(all, bit, Vectors.exchanged(all, bit));
    }
    stage.result(carried, reduction.wrapped(Vectors.lane(all, 0)));
  }

  /** The hash of two sequences, the second of which is {@code distance} later: a power of two. */
  private Expr append(Expr first, int distance, Expr second) {
    Expr power = reduction.factor();
    for (int exponent = 1; exponent < distance; exponent *= 2) {
      power = Vectors.promoted(Op.MUL, power, power);
    }
    return Exprs.add(Exprs.mul(first, Vectors.broadcast(power, first.type().lanes())), second);
  }
}
