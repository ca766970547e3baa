package dev.loopopt.plan;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Where a whole run of a loop starts, although the live values may be those of a late iteration.
 */
final class Starts {
  private Starts() {}

  /** The visits of a whole run, given what the code in front of the loop sets. */
  static Visits suppose(Visits seen, Map<Var, Expr> known, Body body, Prelude prelude) {
    Set<Var> lowerBounds = lowerBounds(body);
    return seen.supposing(withCursors(known, lowerBounds, body, prelude), lowerBounds);
  }

  /**
   * Starts the cursors that are kept in fields at zero. The program has run on since it offered the
   * live objects, so an iterator is seen at its end.
   */
  private static Map<Var, Expr> withCursors(
      Map<Var, Expr> starts, Set<Var> lowerBounds, Body body, Prelude prelude) {
    Map<Var, Expr> all = new HashMap<>(starts);
    for (Stmt.PutField put : Walk.all(body, Stmt.PutField.class)) {
      for (Stmt read : prelude.statements()) {
        if (read instanceof Stmt.GetField get
            && get.field().equals(put.field())
            && lowerBounds.contains(get.result())) {
          all.put(get.result(), Const.zero(get.result().type()));
        }
      }
    }
    return all;
  }

  /** The variables that only ever start a range. */
  private static Set<Var> lowerBounds(Body body) {
    Set<Var> starts = new HashSet<>();
    Set<Var> ends = new HashSet<>();
    for (Loop loop : Walk.all(body, Loop.class)) {
      if (loop.isCounted()) {
        starts.addAll(loop.counted().from().vars());
        ends.addAll(loop.counted().to().vars());
      }
    }
    starts.removeAll(ends);
    return starts;
  }
}
