package dev.loopopt.vector;

import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.Set;

/** A carried value that follows from the index alone, such as a copy of it. It needs no state. */
record IndexFunction(Var carried, Expr next) implements Recurrence {
  static boolean covers(Loop loop, Expr value) {
    Set<Var> computed = Walk.defined(loop);
    computed.remove(loop.index());
    return !value.usesAny(computed);
  }

  @Override
  public void enter(Stage stage) {
    stage.values().defer(carried, () -> stage.values().of(current(stage)));
  }

  private Expr current(Stage stage) {
    Var index = stage.loop().index();
    Expr first = Exprs.eq(index, stage.from());
    return Exprs.select(first, stage.initial(carried), before(index, stage));
  }

  @Override
  public void leave(Stage stage) {
    stage.result(carried, before(stage.position(), stage));
  }

  private Expr before(Expr iteration, Stage stage) {
    return Cloner.substitute(next, stage.loop().index(), Exprs.add(iteration, -1));
  }
}
