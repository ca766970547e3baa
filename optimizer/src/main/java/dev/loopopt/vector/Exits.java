package dev.loopopt.vector;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reference;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Widens the {@code Break}s of the vectorized loop. The vector loop stops in front of the first
 * vector in which any lane might leave, and the scalar loop takes the exit. Tests are merged for as
 * long as the statements between them are harmless.
 */
final class Exits {
  private final Stage stage;
  private Expr pending = Const.FALSE;
  private boolean pendingGuards;
  private boolean tested;
  private boolean committed;

  Exits(Stage stage) {
    this.stage = stage;
  }

  /** Whether a load is in bounds in iterations that follow an exit which the data decides. */
  static boolean isHarmless(Stmt.Load load, Loop loop) {
    return Vectors.isFull(load.when())
        && IndexFunction.covers(loop, load.array())
        && IndexFunction.covers(loop, load.index())
        && Polynomial.of(load.index()).stride(loop.index()).isPresent();
  }

  /** Whether an exit tests the index itself, and so may be the bounds check of any later access. */
  static boolean guardsAccesses(Stmt statement, Loop loop) {
    if (statement instanceof Stmt.Break exit) {
      for (Expr part : Walk.expressions(List.of(exit.condition()))) {
        if (part.type() == Prim.BOOL && IndexFunction.covers(loop, part)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether an iteration can leave after it has stored, which later lanes must not do. */
  static boolean followStores(Loop loop) {
    boolean stored = false;
    for (Stmt statement : loop.body().statements()) {
      if (stored && statement instanceof Stmt.Break) {
        return true;
      }
      stored |= Walk.writes(statement);
    }
    return false;
  }

  /**
   * Moves stores behind the last exit, since the scalar loop runs the whole of the iteration that
   * leaves. Declines where a statement in between could tell.
   */
  static Loop beforeStores(Loop loop) {
    List<Stmt> statements = new ArrayList<>(loop.body().statements());
    int last = statements.size() - 1;
    while (last >= 0 && !(statements.get(last) instanceof Stmt.Break)) {
      last--;
    }
    for (int k = last - 1; k >= 0; k--) {
      Stmt statement = statements.get(k);
      if (!Walk.writes(statement)) {
        continue;
      }
      Body passed = new Body(statements.subList(k + 1, last), List.of());
      if (!(statement instanceof Stmt.Store store) || touches(passed, store.array())) {
        throw new Declined(
            Cause.NOT_VECTORIZABLE, "an exit that follows a store", statement.line());
      }
      statements.add(last--, statements.remove(k));
    }
    return loop.with(new Body(statements, loop.body().yields()));
  }

  private static boolean touches(Body body, Expr array) {
    return Walk.all(body, Stmt.Access.class).stream()
        .anyMatch(access -> Reference.mayBeSame(access.array(), array));
  }

  void add(Stmt.Break exit) {
    stage.reached(exit);
    Expr condition = exit.condition();
    for (Cursor cursor : stage.cursors().values()) {
      condition = cursor.possibly(condition, stage);
    }
    pending = Exprs.or(pending, condition);
    pendingGuards |= guardsAccesses(exit, stage.loop());
  }

  /** Tests the exits so far, unless the statement may run in lanes that have left. */
  void before(Stmt statement, Builder out) {
    if (Walk.writes(statement)) {
      finish(false, out);
    } else if (pendingGuards
        || !(statement instanceof Stmt.Load load && isHarmless(load, stage.loop()))) {
      test(List.of(), false, out);
    }
  }

  /**
   * Tests the remaining exits and the stage's hazards.
   *
   * @param stateless whether the iterations in front of the one that leaves may be skipped
   */
  void finish(boolean stateless, Builder out) {
    test(committed ? List.of() : stage.hazards(), stateless, out);
    committed = true;
  }

  private void test(List<Supplier<List<Expr>>> hazards, boolean stateless, Builder out) {
    if (pending.equals(Const.FALSE) && hazards.isEmpty()) {
      return;
    }
    List<Expr> leaving = stage.values().of(pending);
    for (Supplier<List<Expr>> hazard : hazards) {
      leaving = Vectors.zip(Op.OR, leaving, hazard.get());
    }
    leaving = Vectors.and(stage.active(), leaving);
    Expr next = stage.at();
    if (stateless && !tested && stage.unroll() == 1 && stage.varies(pending)) {
      Expr lane = Exprs.of(Op.TRAILING_ZEROS, Vectors.bits(leaving));
      next = Exprs.add(next, Exprs.convert(lane, Prim.INT));
    }
    out.add(new Stmt.Break(Vectors.any(leaving), List.of(next), stage.loop().line()));
    pending = Const.FALSE;
    pendingGuards = false;
    tested = true;
  }
}
