package dev.loopopt.vector;

import dev.loopopt.analysis.Reductions;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Floating-point sums that keep their order, such as the dot products of several rows. Vectors
 * compute the terms. These are transposed, so that each sum has a lane, and added one iteration at
 * a time.
 */
record OrderedSums(List<Var> members, List<Expr> terms) implements Recurrence {
  /** The groups, each of one type, among the carried values that are not yet covered. */
  static List<OrderedSums> find(Loop loop, Set<Var> covered) {
    List<OrderedSums> groups = new ArrayList<>();
    for (Prim type : List.of(Prim.FLOAT, Prim.DOUBLE)) {
      List<Var> members = new ArrayList<>();
      List<Expr> terms = new ArrayList<>();
      for (Var carried : loop.carried()) {
        Expr next = Reductions.next(loop, carried);
        Expr term =
            carried.type() == type && !covered.contains(carried) ? term(carried, next) : null;
        if (term != null && !Reductions.isObserved(loop, List.of(carried))) {
          members.add(carried);
          terms.add(term);
        }
      }
      if (members.size() > 1 || (members.size() == 1 && isSlow(terms.get(0), loop))) {
        groups.add(new OrderedSums(members, terms));
      }
    }
    return groups;
  }

  /** What one addition adds. Adding {@code -0.0} changes no number. */
  private static @Nullable Expr term(Var carried, Expr next) {
    if (next.equals(carried)) {
      return Reductions.identity(Op.ADD, carried.type());
    }
    if (next.is(Op.SELECT) && !next.arg(0).uses(carried)) {
      Expr a = term(carried, next.arg(1));
      Expr b = term(carried, next.arg(2));
      return a == null || b == null ? null : Exprs.select(next.arg(0), a, b);
    }
    int side = next.is(Op.ADD) && next.arg(1).equals(carried) ? 1 : 0;
    if (!(next.is(Op.ADD) || next.is(Op.SUB))
        || !next.arg(side).equals(carried)
        || next.arg(1 - side).uses(carried)) {
      return null;
    }
    return next.is(Op.SUB) ? Exprs.of(Op.NEG, next.arg(1)) : next.arg(1 - side);
  }

  /** A lone sum waits for its additions, unless its terms take longer still. */
  private static boolean isSlow(Expr term, Loop loop) {
    for (Expr part : Walk.expressions(List.of(term))) {
      boolean slow = part.is(Op.DIV) || part.is(Op.SQRT) || part.is(Op.SELECT);
      if (slow && part.usesAny(Walk.defined(loop))) {
        return true;
      }
    }
    return Walk.has(loop.body(), Loop.class);
  }

  @Override
  public void leave(Stage stage) {
    for (int first = 0; first < members.size(); first += stage.lanes()) {
      int end = Math.min(first + stage.lanes(), members.size());
      new OrderedSums(members.subList(first, end), terms.subList(first, end)).accumulate(stage);
    }
  }

  private void accumulate(Stage stage) {
    int count = members.size();
    int width = Integer.highestOneBit(2 * count - 1);
    List<Expr> nothing = stage.values().of(Reductions.identity(Op.ADD, members.get(0).type()));
    Var sums = stage.carry(initial(width, stage));
    Expr running = sums;
    for (int part = 0; part < stage.unroll(); part++) {
      List<Expr> rows = new ArrayList<>();
      for (int row = 0; row < width; row++) {
        List<Expr> all = row < count ? stage.values().of(terms.get(row)) : nothing;
        rows.add(Exprs.select(stage.active().get(part), all.get(part), nothing.get(part)));
      }
      transposeBlocks(rows);
      for (int lane = 0; lane < stage.lanes(); lane++) {
        Expr blocks = rows.get(lane % width);
        int start = lane - lane % width;
        Expr column =
            width == 1
                ? Vectors.lane(blocks, lane)
                : Vectors.shuffle(blocks, blocks, width, k -> start + k);
        running = Exprs.add(running, column);
      }
    }
    stage.next(sums, running);
    for (int row = 0; row < count; row++) {
      stage.result(members.get(row), width == 1 ? sums : Vectors.lane(sums, row));
    }
  }

  private Expr initial(int width, Stage stage) {
    Expr all = stage.initial(members.get(0));
    all = width == 1 ? all : Vectors.broadcast(all, width);
    for (int row = 1; row < members.size(); row++) {
      int own = row;
      Expr value = Vectors.broadcast(stage.initial(members.get(row)), width);
      all = Vectors.shuffle(all, value, width, k -> k == own ? width + k : k);
    }
    return all;
  }

  /** Transposes each square of as many lanes as there are rows, swapping one index bit a round. */
  private static void transposeBlocks(List<Expr> rows) {
    int lanes = rows.get(0).type().lanes();
    for (int round = 1; round < rows.size(); round *= 2) {
      int bit = round;
      for (int row = 0; row < rows.size(); row++) {
        if ((row & bit) == 0) {
          Expr a = rows.get(row);
          Expr b = rows.get(row + bit);
          rows.set(row, Vectors.shuffle(a, b, lanes, k -> (k & bit) == 0 ? k : lanes + k - bit));
          rows.set(
              row + bit, Vectors.shuffle(a, b, lanes, k -> (k & bit) == 0 ? k + bit : lanes + k));
        }
      }
    }
  }
}
