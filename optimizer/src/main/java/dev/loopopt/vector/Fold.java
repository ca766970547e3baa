package dev.loopopt.vector;

import dev.loopopt.analysis.Reductions;
import dev.loopopt.analysis.Reductions.Reduction;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;

/**
 * A reduction whose partial results nothing reads: each lane keeps its own, combined at the end.
 */
record Fold(Reduction reduction) implements Recurrence {
  @Override
  public void leave(Stage stage) {
    Var carried = reduction.carried();
    Prim type = carried.type().lane();
    Op op = reduction.op();
    Expr word = MaskBits.total(reduction, stage);
    Expr total;
    if (word != null) {
      total = word;
    } else if (type == Prim.BOOL) {
      total = flag(stage);
    } else if (op == Op.ADD && type.isInteger()) {
      total = new Sum(stage, type).of(reduction.term());
    } else {
      List<Expr> terms = stage.values().of(narrowTerm(stage));
      total = Exprs.convert(accumulate(op, terms, stage.active(), stage), type);
    }
    stage.result(carried, reduction.wrapped(Vectors.promoted(op, stage.initial(carried), total)));
  }

  /** Carries one accumulator per part, and returns the combination of all their lanes. */
  static Expr accumulate(Op op, List<Expr> terms, List<Expr> masks, Stage stage) {
    List<Var> accumulators = new ArrayList<>();
    for (int part = 0; part < terms.size(); part++) {
      Expr term = terms.get(part);
      Expr mask = masks.get(part);
      Const identity = Reductions.identity(op, term.type());
      if (term.is(Op.SELECT) && term.arg(2).equals(identity)) {
        mask = Exprs.and(mask, term.arg(0));
        term = term.arg(1);
      }
      Var accumulator = stage.carry(identity);
      Expr updated = Exprs.of(op, accumulator, term);
      stage.next(
          accumulator, Vectors.isFull(mask) ? updated : Exprs.select(mask, updated, accumulator));
      accumulators.add(accumulator);
    }
    return Vectors.fold(op, accumulators);
  }

  /** Extremes and bitwise operations give the same result on extended values as on narrow ones. */
  private Expr narrowTerm(Stage stage) {
    Expr term = reduction.term();
    Prim type = term.type().lane();
    boolean wide = type.isInteger() && type.bits() > stage.bits() && reduction.op() != Op.MUL;
    Expr narrow = wide ? stage.narrowing().exact(term) : null;
    return narrow != null ? narrow : term;
  }

  private Expr flag(Stage stage) {
    boolean all = reduction.op() == Op.AND;
    Expr event = all ? Exprs.not(reduction.term()) : reduction.term();
    Expr count = new Sum(stage, Prim.INT).of(Exprs.convert(event, Prim.INT));
    if (reduction.op() == Op.XOR) {
      return Exprs.convert(count, Prim.BOOL);
    }
    return all ? Exprs.eq(count, Const.of(0)) : Exprs.ne(count, Const.of(0));
  }
}
