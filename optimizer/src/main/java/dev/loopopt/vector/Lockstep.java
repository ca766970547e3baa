package dev.loopopt.vector;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import java.util.List;

/** Runs each statement of the body for all lanes before the next. */
final class Lockstep implements Strategy {
  private final Loop loop;
  private final Divergence divergence;
  private final List<Recurrence> recurrences;

  Lockstep(Source source, boolean relaxedFp) {
    this.loop = source.loop();
    this.recurrences = Recurrence.classify(source, relaxedFp);
    this.divergence = new Divergence(loop, loop.variables());
  }

  @Override
  public Divergence divergence() {
    return divergence;
  }

  @Override
  public int leastBits() {
    return divergence.elementBits(loop.body());
  }

  @Override
  public int unroll(int wanted, int lanes) {
    return wanted;
  }

  @Override
  public Body iteration(Stage stage) {
    boolean stateless = !Walk.writes(loop);
    for (Recurrence recurrence : recurrences) {
      recurrence.enter(stage);
      stateless &= recurrence instanceof IndexFunction;
    }
    Builder out = new Builder();
    Widener widener = new Widener(stage);
    Exits exits = new Exits(stage);
    for (Stmt statement : loop.body().statements()) {
      if (statement instanceof Stmt.Break exit) {
        exits.add(exit);
      } else {
        exits.before(statement, out);
        widener.statement(statement, loop.body(), stage.active(), out);
      }
    }
    exits.finish(stateless, out);
    stage.reached(loop);
    for (Recurrence recurrence : recurrences) {
      recurrence.leave(stage);
    }
    return out.build();
  }
}
