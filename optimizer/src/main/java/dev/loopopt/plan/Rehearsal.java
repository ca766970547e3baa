package dev.loopopt.plan;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Interpreter;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import dev.loopopt.profile.Behaviour;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Measures a guarded nest by interpreting a few of its iterations on the live values. It makes no
 * store, so the program cannot tell, and later iterations see the data as it was.
 */
final class Rehearsal {
  /** The iterations taken of a single loop. A nest shares them among its levels. */
  private static final int SAMPLES = 256;

  /** Where only running a loop shows its length, it is followed this far. */
  private static final int MAX_FOLLOWED = 1024;

  private static final int MAX_STEPS = 20_000;

  private final Interpreter values;
  private final int samples;
  private final Map<Integer, DoubleSummaryStatistics> trips = new HashMap<>();
  private final Map<Integer, DoubleSummaryStatistics> bias = new HashMap<>();
  private int steps;

  private Rehearsal(Interpreter values, int depth) {
    this.values = values;
    this.samples = (int) Math.max(2, Math.pow(SAMPLES, 1.0 / depth));
  }

  /** {@code values} holds the invariants, and gets further bindings. */
  static Behaviour of(Body guarded, Place top, Interpreter values) {
    Loop nest = Walk.all(guarded, Loop.class).get(0);
    Rehearsal rehearsal = new Rehearsal(values, Shape.depth(nest));
    try {
      rehearsal.run(guarded);
    } catch (IllegalStateException outOfRange) {
      // Skipped iterations and stores can lead an index astray. What was seen until then stands.
    }
    Map<Integer, Double> trips = means(rehearsal.trips);
    if (!nest.hasBreak() && nest.line() > 0) {
      // The values may be those of a late iteration.
      trips.put(nest.line(), top.trips(nest));
    }
    return new Behaviour(trips, means(rehearsal.bias));
  }

  private List<@Nullable Object> run(Body body) {
    body.statements().forEach(this::run);
    return evaluate(body.yields());
  }

  private void run(Stmt statement) {
    steps++;
    if (statement instanceof Loop loop) {
      values.bind(loop.results(), loop(loop));
    } else if (statement instanceof Stmt.If branch) {
      boolean taken = values.holds(branch.condition());
      note(bias, branch.line(), taken ? 1 : 0);
      values.bind(branch.results(), run(taken ? branch.then() : branch.otherwise()));
    } else if (statement instanceof Stmt.Load || statement instanceof Stmt.Let) {
      values.execute(statement);
    }
  }

  private List<@Nullable Object> loop(Loop loop) {
    Loop.Range range = loop.range();
    long from = range == null ? 0 : values.bits(range.from());
    long count = range == null ? MAX_FOLLOWED : Visits.trips(from, values.bits(range.to()), range);
    boolean foreseen = range != null && !loop.hasBreak();
    long taken = Math.min(count, foreseen ? samples : MAX_FOLLOWED);
    List<@Nullable Object> carried = evaluate(loop.inits());
    for (long done = 0; done < taken && steps < MAX_STEPS; done++) {
      values.bind(loop.carried(), carried);
      if (range != null) {
        // The small remainder keeps the samples from sharing one position in a period.
        long spread = foreseen ? done * count / taken + done % Math.max(1, count / taken) : done;
        values.bind(range.index(), (int) (from + spread * range.step()));
      }
      for (Stmt statement : loop.body().statements()) {
        if (statement instanceof Stmt.Break exit && values.holds(exit.condition())) {
          note(trips, loop.line(), done + 1.0);
          return evaluate(exit.values());
        }
        run(statement);
      }
      steps++;
      carried = evaluate(loop.body().yields());
    }
    if (foreseen || steps < MAX_STEPS) {
      note(trips, loop.line(), (double) count);
    }
    return carried;
  }

  private List<@Nullable Object> evaluate(List<Expr> exprs) {
    List<@Nullable Object> results = new ArrayList<>();
    exprs.forEach(expr -> results.add(values.evaluate(expr)));
    return results;
  }

  private static void note(Map<Integer, DoubleSummaryStatistics> byLine, int line, double value) {
    if (line > 0) {
      byLine.computeIfAbsent(line, unseen -> new DoubleSummaryStatistics()).accept(value);
    }
  }

  private static Map<Integer, Double> means(Map<Integer, DoubleSummaryStatistics> byLine) {
    Map<Integer, Double> means = new HashMap<>();
    byLine.forEach((line, seen) -> means.put(line, Math.rint(seen.getAverage() * 1000) / 1000));
    return means;
  }
}
