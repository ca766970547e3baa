package dev.loopopt.vector;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.List;
import java.util.Set;

/**
 * Widens the {@code Break}s of the vectorized loop. The vector loop stops in front of the first
 * vector in which any lane might leave, and the scalar loop takes the exit. Tests are merged for as
 * long as the statements between them are harmless.
 */
final class Exits {
  private final Stage stage;
  private final Set<Var> computed;
  private Expr pending = Const.FALSE;
  private boolean tested;

  Exits(Stage stage) {
    this.stage = stage;
    this.computed = Walk.defined(stage.loop());
    computed.remove(stage.loop().index());
  }

  void add(Stmt.Break exit) {
    stage.reached(exit);
    Expr condition = exit.condition();
    for (Cursor cursor : stage.cursors().values()) {
      condition = cursor.possibly(condition, stage);
    }
    pending = Exprs.or(pending, condition);
  }

  /** Tests the exits so far, unless the statement may run in lanes that have left. */
  void before(Stmt statement, Builder out) {
    boolean harmless =
        statement instanceof Stmt.Load load
            && Vectors.isFull(load.when())
            && !load.index().usesAny(computed)
            && Polynomial.of(load.index()).stride(stage.loop().index()).isPresent();
    if (!harmless) {
      test(false, out);
    }
  }

  /**
   * Tests the remaining exits.
   *
   * @param stateless whether the iterations in front of the one that leaves may be skipped
   */
  void test(boolean stateless, Builder out) {
    if (pending.equals(Const.FALSE)) {
      return;
    }
    List<Expr> leaving = Vectors.and(stage.active(), stage.values().of(pending));
    Expr next = stage.at();
    if (stateless && !tested && stage.unroll() == 1 && stage.varies(pending)) {
      Expr lane = Exprs.of(Op.TRAILING_ZEROS, Vectors.bits(leaving));
      next = Exprs.add(next, Exprs.convert(lane, Prim.INT));
    }
    out.add(new Stmt.Break(Vectors.any(leaving), List.of(next), stage.loop().line()));
    pending = Const.FALSE;
    tested = true;
  }
}
