package dev.loopopt.x86.selection;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps AVX2's masked store, which takes AMD processors about twelve cycles whatever its mask, for
 * the cases that need it. Stores under masks that the data decides are skipped when no lane is set,
 * and plain when all are. The last lanes of a range are stored in halves, quarters and so on.
 */
final class MaskedStores {
  private MaskedStores() {}

  static Body avoid(Body body) {
    Builder out = new Builder();
    // Neighbours share their tests, which makes mixed data easier to predict.
    List<Stmt.Store> run = new ArrayList<>();
    for (Stmt statement : body.statements()) {
      if (statement instanceof Stmt.Store store && isMasked(store) && !isTail(store)) {
        if (!run.isEmpty() && !run.get(0).when().type().equals(store.when().type())) {
          flush(run, out);
        }
        run.add(store);
        continue;
      }
      flush(run, out);
      if (statement instanceof Stmt.Store store && isMasked(store)) {
        inPieces(store, out);
      } else if (statement instanceof Loop loop) {
        out.add(loop.with(avoid(loop.body())));
      } else if (statement instanceof Stmt.If branch) {
        out.add(
            new Stmt.If(
                branch.results(),
                branch.condition(),
                avoid(branch.then()),
                avoid(branch.otherwise()),
                branch.line()));
      } else {
        out.add(statement);
      }
    }
    flush(run, out);
    return out.build(body.yields());
  }

  /**
   * Whether a contiguous store has a mask that is known only at run time, and not from a count of
   * lanes.
   */
  private static boolean isMasked(Stmt.Store store) {
    Expr mask = store.when();
    boolean compressed = mask.is(Op.FIRST_LANES) && store.value().is(Op.COMPRESS);
    return Values.isMask(mask.type())
        && store.index().type() instanceof Prim
        && !mask.vars().isEmpty()
        && !compressed;
  }

  private static boolean isTail(Stmt.Store store) {
    return store.when().is(Op.FIRST_LANES);
  }

  private static void flush(List<Stmt.Store> run, Builder out) {
    if (run.isEmpty()) {
      return;
    }
    Type type = run.get(0).when().type();
    Expr some = Const.zero(type);
    Expr all = new Const(type, 1);
    Builder masked = new Builder();
    Builder plain = new Builder();
    for (Stmt.Store store : run) {
      some = Exprs.or(some, store.when());
      all = Exprs.and(all, store.when());
      masked.add(store);
      plain.add(plain(store, store.index(), store.value()));
    }
    Builder either = new Builder();
    either.branch(isEmpty(Exprs.not(all)), plain.build(), masked.build());
    out.branch(Exprs.not(isEmpty(some)), either.build(), new Builder().build());
    run.clear();
  }

  private static Expr isEmpty(Expr mask) {
    return Exprs.eq(Exprs.of(Op.MASK_BITS, mask), Const.ofLong(0));
  }

  /** Each bit of the count stores that many lanes, and moves the others down. */
  private static void inPieces(Stmt.Store store, Builder out) {
    Expr count = Masks.activeLanes(store.when());
    Expr rest = store.value();
    int lanes = rest.type().lanes();
    for (int piece = lanes; piece > 0; piece /= 2) {
      Expr done = Exprs.and(count, Const.of(-2 * piece));
      Expr index = piece == lanes ? store.index() : Exprs.add(store.index(), done);
      Expr wanted = Exprs.ne(Exprs.and(count, Const.of(piece)), Const.of(0));
      Builder then = new Builder();
      then.add(plain(store, index, slice(rest, 0, piece)));
      if (piece == lanes || piece == 1) {
        out.branch(wanted, then.build(), new Builder().build());
      } else {
        Body skipped = Body.yielding(List.of(slice(rest, 0, piece)));
        rest = out.branch(wanted, then.build(List.of(slice(rest, piece, piece))), skipped).get(0);
      }
    }
  }

  private static Expr slice(Expr vector, int first, int lanes) {
    if (lanes == 1) {
      return Exprs.of(Op.EXTRACT, vector, Const.of(first));
    }
    List<Expr> positions = new ArrayList<>();
    for (int lane = 0; lane < lanes; lane++) {
      positions.add(Const.of(first + lane));
    }
    Expr order = Apply.of(Op.LANES, new Type.Vector(Prim.INT, lanes), positions);
    return Raw.as(Op.SHUFFLE, new Type.Vector(vector.type().lane(), lanes), vector, vector, order);
  }

  private static Stmt plain(Stmt.Store store, Expr index, Expr value) {
    Const always = new Const(value.type().withLane(Prim.BOOL), 1);
    return new Stmt.Store(store.array(), index, value, always, store.line());
  }
}
