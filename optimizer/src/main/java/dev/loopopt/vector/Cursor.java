package dev.loopopt.vector;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reductions;
import dev.loopopt.analysis.Reductions.Reduction;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A count of selected iterations that addresses their elements, as in {@code if (c) out[n++] = x}.
 * It stays scalar: stores compress their lanes, loads expand them, and exits test its extremes.
 *
 * @param first stands for the count at the first lane
 */
record Cursor(Var carried, Expr condition, Var first) implements Recurrence {
  static @Nullable Cursor of(Loop loop, Reduction reduction) {
    Var carried = reduction.carried();
    Expr condition = counted(reduction.term());
    if (carried.type() != Prim.INT
        || reduction.op() != Op.ADD
        || reduction.isWrapped()
        || condition == null) {
      return null;
    }
    Set<Var> changing = Walk.defined(loop);
    changing.remove(carried);
    Set<Expr> selection = Set.copyOf(Exprs.conjuncts(condition));
    Builder others = new Builder();
    for (Stmt statement : loop.body().statements()) {
      if (statement instanceof Stmt.Access access
          && moves(access.index(), carried)
          && !access.index().usesAny(changing)
          && (Set.copyOf(Exprs.conjuncts(access.when())).equals(selection)
              || (access instanceof Stmt.Store && Vectors.isFull(access.when())))) {
        if (access instanceof Stmt.Store store) {
          others.let("stored", store.value());
        }
      } else if (!(statement instanceof Stmt.Break exit)
          || !isMonotone(exit.condition(), carried)) {
        others.add(statement);
      }
    }
    boolean read =
        Reductions.isObserved(loop.with(others.build(loop.body().yields())), List.of(carried));
    return read ? null : new Cursor(carried, condition, carried.fresh());
  }

  /** Where a term is one, if it is zero elsewhere. */
  static @Nullable Expr counted(Expr term) {
    if (Const.is(term, 0) || Const.is(term, 1)) {
      return Exprs.convert(term, Prim.BOOL);
    }
    if (term.is(Op.SELECT)) {
      Expr a = counted(term.arg(1));
      Expr b = counted(term.arg(2));
      return a == null || b == null ? null : Exprs.select(term.arg(0), a, b);
    }
    return term.is(Op.CONVERT) && term.arg(0).type() == Prim.BOOL ? term.arg(0) : null;
  }

  private static boolean moves(Expr value, Var carried) {
    return Polynomial.of(value).stride(carried).orElse(Polynomial.ZERO).is(1);
  }

  private static boolean isMonotone(Expr test, Var carried) {
    if (!test.uses(carried)) {
      return true;
    }
    if (test.is(Op.AND) || test.is(Op.OR) || test.is(Op.NOT)) {
      return isMonotone(test.arg(0), carried)
          && isMonotone(test.arg(test.args().size() - 1), carried);
    }
    if (!(test instanceof Apply apply)
        || apply.op().form() != Op.Form.COMPARE
        || test.arg(0).type() != Prim.INT) {
      return false;
    }
    int side = test.arg(0).uses(carried) ? 0 : 1;
    return moves(test.arg(side), carried) && !test.arg(1 - side).uses(carried);
  }

  @Override
  public void enter(Stage stage) {
    stage.cursors().put(carried, this);
    stage.values().bindScalar(first, stage.carry(stage.initial(carried)));
  }

  @Override
  public void leave(Stage stage) {
    Var count = (Var) stage.values().scalar(first);
    Expr next = count;
    for (Expr mask : Vectors.and(stage.active(), stage.values().of(condition))) {
      next = Exprs.add(next, Vectors.count(mask));
    }
    stage.next(count, next);
    stage.result(carried, count);
  }

  void widen(Stmt.Access access, List<Expr> masks, Stage stage, Builder out) {
    Values values = stage.values();
    Expr array = values.scalar(access.array());
    Expr address = values.scalar(Cloner.substitute(access.index(), carried, first));
    List<Expr> read = new ArrayList<>();
    boolean padded = stage.isPadded(access.array());
    for (int part = 0; part < masks.size(); part++) {
      Expr counted = Exprs.and(masks.get(part), values.of(condition).get(part));
      // Of the stores that the count does not follow, only the last is not overwritten.
      boolean eager = !padded && Vectors.isFull(access.when()) && part == masks.size() - 1;
      Expr mask = eager ? Exprs.or(counted, stage.lastLane()) : counted;
      boolean dense = Vectors.isFull(mask);
      Expr front =
          dense || padded
              ? new Const(mask.type(), 1)
              : Vectors.firstLanes(Vectors.count(mask), stage.lanes());
      if (access instanceof Stmt.Store store) {
        Expr value = values.of(store.value()).get(part);
        Expr packed = dense ? value : Exprs.apply(Op.COMPRESS, value.type(), value, mask);
        out.add(new Stmt.Store(array, address, packed, front, access.line()));
      } else {
        Expr packed = Window.load(array, address, front, access.line(), out);
        read.add(dense ? packed : Exprs.apply(Op.EXPAND, packed.type(), packed, mask));
      }
      address = Exprs.add(address, Vectors.count(counted));
    }
    if (access instanceof Stmt.Load load) {
      values.bind(load.result(), read);
    }
  }

  /** A condition without the count that holds wherever {@code test} might. */
  Expr possibly(Expr test, Stage stage) {
    return bound(test, true, stage.step() - 1);
  }

  /** Whether the test holds for some count within reach of the first lane's, or for all of them. */
  private Expr bound(Expr test, boolean some, int reach) {
    if (!test.uses(carried)) {
      return test;
    }
    if (test.is(Op.NOT)) {
      return Exprs.not(bound(test.arg(0), !some, reach));
    }
    Op op = ((Apply) test).op();
    if (op == Op.AND || op == Op.OR) {
      return Exprs.of(op, bound(test.arg(0), some, reach), bound(test.arg(1), some, reach));
    }
    int side = test.arg(0).uses(carried) ? 0 : 1;
    Expr other = test.arg(1 - side);
    Expr least = Cloner.substitute(test.arg(side), carried, first);
    Expr most = Exprs.add(least, reach);
    Expr wraps = Exprs.lt(Const.of(Integer.MAX_VALUE - reach), least);
    if (op == Op.EQ) {
      Expr between = Exprs.and(Exprs.le(least, other), Exprs.le(other, most));
      return some ? Exprs.or(between, wraps) : Const.FALSE;
    }
    Expr extreme = some == (side == 0) ? least : most;
    Expr holds = side == 0 ? Exprs.of(op, extreme, other) : Exprs.of(op, other, extreme);
    return some ? Exprs.or(holds, wraps) : Exprs.and(holds, Exprs.not(wraps));
  }
}
