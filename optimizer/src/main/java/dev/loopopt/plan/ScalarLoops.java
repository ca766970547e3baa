package dev.loopopt.plan;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.options.Pass;
import dev.loopopt.transform.Loops;
import dev.loopopt.vector.ScalarForms;
import java.util.EnumSet;
import java.util.Set;

/** Gives the innermost loops that a schedule leaves in bytecode their {@link ScalarForms}. */
final class ScalarLoops {
  /**
   * The gain credited to any form. The real one depends on the data and on the JDK, so this stays
   * below the estimate at which the agent stops timing a kernel against its loop.
   */
  private static final double GAIN = 2;

  private final ScalarForms forms;
  private final CostModel costs;
  private final Set<Pass> passes = EnumSet.noneOf(Pass.class);
  private double saved;

  private ScalarLoops(ScalarForms forms, CostModel costs) {
    this.forms = forms;
    this.costs = costs;
  }

  static Schedule improve(Schedule schedule, Place top, ScalarForms forms, CostModel costs) {
    ScalarLoops loops = new ScalarLoops(forms, costs);
    Body body = loops.in(schedule.body(), top);
    double cycles = Math.max(schedule.cycles() - loops.saved, schedule.cycles() / GAIN);
    return loops.passes.isEmpty()
        ? schedule
        : new Schedule(body, cycles, schedule.passes()).after(loops.passes);
  }

  private Body in(Body body, Place place) {
    Builder out = new Builder();
    Cloner renamed = new Cloner();
    for (Stmt source : body.statements()) {
      renamed.bind(source.results(), out.addAll(in(renamed.copy(source), place)));
    }
    return out.build(renamed.exprs(body.yields()));
  }

  private Body in(Stmt statement, Place place) {
    if (statement instanceof Stmt.If branch) {
      Body then = in(branch.then(), place.arm(branch, true));
      Body otherwise = in(branch.otherwise(), place.arm(branch, false));
      return Body.of(
          new Stmt.If(branch.results(), branch.condition(), then, otherwise, branch.line()));
    }
    if (!(statement instanceof Loop loop)) {
      return Body.of(statement);
    }
    if (!Loops.isInnermost(loop)) {
      return Body.of(loop.with(in(loop.body(), place.inside(loop))));
    }
    ScalarForms.Form form = forms.of(loop, place.scope(), place.trips(loop));
    if (form == null) {
      return Body.of(loop);
    }
    passes.add(form.pass());
    saved += costs.of(Body.of(loop), place) * (1 - 1 / GAIN);
    return form.code();
  }
}
