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
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A reduction whose partial results are read, such as a prefix sum. Each vector is scanned in a
 * logarithmic number of steps, and only one operation per vector waits for the vector before.
 *
 * @param shrink brings a vector's own partial results into the carried value's range
 * @param wrap does so once they are combined with the carried value
 */
record Scan(Reduction reduction, UnaryOperator<Expr> shrink, UnaryOperator<Expr> wrap)
    implements Recurrence {
  Scan(Reduction reduction) {
    this(reduction, UnaryOperator.identity(), vector -> wrapped(reduction.wrap(), vector));
  }

  @Override
  public void enter(Stage stage) {
    Var carried = reduction.carried();
    Expr next = Reductions.next(stage.loop(), carried);
    defer(carried, next, () -> scan(next, stage), stage);
  }

  /** Runs a scan, which binds {@code next} and returns {@code carried}, when either is needed. */
  static void defer(Var carried, Expr next, Supplier<List<Expr>> scan, Stage stage) {
    Values values = stage.values();
    values.defer(carried, scan);
    values.defer(
        next,
        () -> {
          values.of(carried);
          return values.of(next);
        });
  }

  @Override
  public void leave(Stage stage) {
    stage.values().of(reduction.carried());
  }

  /** Binds the values after each lane's update, and returns those before it. */
  private List<Expr> scan(Expr next, Stage stage) {
    Var carried = reduction.carried();

    Op op = reduction.op();
    int lanes = stage.lanes();
    Values values = stage.values();
    List<Expr> identities = values.of(Reductions.identity(op, carried.type()));
    List<Expr> terms = Vectors.select(stage.active(), values.of(reduction.term()), identities);
    Var total = stage.carry(Vectors.broadcast(stage.initial(carried), lanes));
    boolean invertible =
        op == Op.ADD && carried.type().lane().isInteger() && !reduction.isWrapped();
    List<Expr> before = new ArrayList<>();
    List<Expr> after = new ArrayList<>();
    Expr running = total;
    for (Expr term : terms) {
      Expr prefixes = shrink.apply(prefixes(term, identities.get(0)));
      Expr updated = wrap.apply(Exprs.of(op, running, prefixes));
      after.add(updated);
      before.add(invertible ? Exprs.sub(updated, term) : Vectors.delayed(running, updated));
      running =
          wrap.apply(
              Exprs.of(op, running, Vectors.shuffle(prefixes, prefixes, lanes, k -> lanes - 1)));
    }
    values.bind(next, after);
    stage.next(total, running);
    stage.result(carried, Vectors.lane(total, 0));
    return before;
  }

  private Expr prefixes(Expr terms, Expr identity) {
    Expr sums = terms;
    for (IntUnaryOperator earlier : rounds(terms.type().lanes(), terms.type().lane())) {
      sums = Exprs.of(reduction.op(), sums, shifted(sums, earlier, identity));
    }
    return sums;
  }

  /**
   * For each round, the lane that each lane is combined with, or -1. Blocks are scanned first,
   * where shuffles are cheap, and then pass their totals on.
   */
  static List<IntUnaryOperator> rounds(int lanes, Prim type) {
    int block = Vectors.BLOCK_BYTES / type.bytes();
    List<IntUnaryOperator> rounds = new ArrayList<>();
    for (int distance = 1; distance < lanes; distance *= 2) {
      int step = distance;
      rounds.add(
          step < block
              ? k -> k % block >= step ? k - step : -1
              : k -> (k & step) != 0 ? (k & -step) - 1 : -1);
    }
    return rounds;
  }

  static Expr shifted(Expr vector, IntUnaryOperator earlier, Expr identity) {
    int lanes = vector.type().lanes();
    return Const.is(identity, 0)
        ? Vectors.shuffle(vector, vector, lanes, earlier)
        : Vectors.shuffle(
            vector,
            identity,
            lanes,
            k -> earlier.applyAsInt(k) < 0 ? lanes + k : earlier.applyAsInt(k));
  }

  private static Expr wrapped(Expr wrap, Expr vector) {
    if (wrap.is(Op.AND)) {
      return Vectors.with(Op.AND, vector, ((Const) wrap.arg(1)).bits());
    }
    return wrap.is(Op.CONVERT)
        ? Exprs.convert(Exprs.convert(vector, wrap.arg(0).type().lane()), vector.type().lane())
        : vector;
  }
}
