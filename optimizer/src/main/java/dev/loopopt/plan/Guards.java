package dev.loopopt.plan;

import dev.loopopt.analysis.Induction;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import dev.loopopt.options.Pass;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.transform.Aliasing;
import dev.loopopt.transform.Count;
import dev.loopopt.transform.Cursors;
import dev.loopopt.transform.Hoist;
import dev.loopopt.transform.Pipeline;
import dev.loopopt.transform.PromoteFields;
import dev.loopopt.transform.Simplify;
import java.util.Set;
import java.util.function.Function;

/**
 * Makes a lifted loop safe to reorder: counted, on invariant arrays of known aliasing, with no
 * check left. What that takes goes into the prelude.
 */
final class Guards {
  private final Routine lifted;
  private final Prelude prelude;
  private final Environment environment;

  Guards(Routine lifted, Prelude prelude, Environment environment) {
    this.lifted = lifted;
    this.prelude = prelude;
    this.environment = environment;
  }

  Body establish(Pipeline pipeline, Set<Pass> applied) {
    Body body = hoist(lifted.body(), Aliasing.ANY);
    body = withLoop(body, loop -> PromoteFields.run(loop, prelude));
    body = Gather.run(body, prelude);
    refuseUnknownEffects(body);
    body = hoist(AliasGuards.run(body, prelude), Aliasing.DISTINCT);
    trace("hoist", body);
    if (environment.options().allows(Pass.HOIST)
        && prelude.statements().stream()
            .anyMatch(statement -> !(statement instanceof Stmt.Check))) {
      applied.add(Pass.HOIST);
    }

    // Counting turns every induction variable into a function of the index.
    if (environment.options().allows(Pass.ELIMINATE_INDUCTIONS)
        && Walk.all(body, Loop.class).stream().anyMatch(Guards::hasSecondInduction)) {
      applied.add(Pass.ELIMINATE_INDUCTIONS);
    }
    body = withLoop(body, loop -> Body.of(loop.with(Count.run(loop.body()))));
    body = withLoop(hoist(body, Aliasing.DISTINCT), Guards::count);
    body = Specialize.run(hoist(Cursors.run(body, prelude), Aliasing.DISTINCT), prelude);
    trace("count", body);

    Pipeline.Result exposed = pipeline.beforeGuards(body, prelude);
    applied.addAll(exposed.passes());
    body = withLoop(exposed.body(), loop -> Body.of(EarlyChecks.run(loop, prelude)));
    body = Simplify.run(BoundsGuards.run(body, prelude), Aliasing.DISTINCT);
    body = withLoop(body, Guards::handBack);
    for (Stmt.Check left : Walk.all(body, Stmt.Check.class)) {
      throw new Declined(Cause.GUARDS_FAIL, left.detail(), left.line());
    }
    body = Simplify.run(body, Aliasing.DISTINCT);
    trace("guard", body);
    return body;
  }

  private Body hoist(Body body, Aliasing aliasing) {

    return Simplify.run(Hoist.run(body, prelude, aliasing, environment.options()), aliasing);
  }

  private static boolean hasSecondInduction(Loop loop) {
    return Induction.of(loop).size() > (loop.isCounted() ? 0 : 1);
  }

  private static Body count(Loop loop) {
    for (Stmt statement : loop.body().statements()) {
      if (statement instanceof Stmt.Check check && check.condition().equals(Const.FALSE)) {
        boolean unsupported = check.reason() == Stmt.Check.Reason.UNSUPPORTED;
        throw new Declined(
            unsupported ? Cause.UNSUPPORTED : Cause.GUARDS_FAIL, check.detail(), check.line());
      }
    }
    Body counted = loop.isCounted() ? Body.of(loop) : Count.outermost(loop);
    if (!Walk.all(counted, Loop.class).get(0).isCounted()) {
      throw new Declined(Cause.NOT_COUNTED, "no counter bounds the loop", loop.line());
    }
    return counted;
  }

  private static Body handBack(Loop checked) {
    Loop loop = HandBack.run(checked);
    return Count.closeInductions(loop, loop.hasBreak());
  }

  private static void refuseUnknownEffects(Body body) {
    for (Loop loop : Walk.all(body, Loop.class)) {
      for (Stmt statement : Walk.all(loop, Stmt.class)) {
        String what = null;
        if (statement instanceof Stmt.Call call) {
          what = "a call to " + call.callee().name();
        } else if (statement instanceof Stmt.GetField get) {
          what = "the field " + get.field().name() + ", which changes in the loop";
        } else if (statement instanceof Stmt.PutField put) {
          what = "the store to the field " + put.field().name();
        }
        if (what != null) {
          throw new Declined(Cause.UNSUPPORTED, what, statement.line());
        }
      }
    }
  }

  /** Rewrites the kernel's own loop, and keeps what follows it. */
  private static Body withLoop(Body body, Function<Loop, Body> rewrite) {
    Builder out = new Builder();
    Cloner rest = new Cloner();
    for (Stmt statement : body.statements()) {
      Stmt copy = rest.copy(statement);
      if (copy instanceof Loop loop) {
        rest.bind(statement.results(), out.addAll(rewrite.apply(loop)));
      } else {
        out.add(copy);
      }
    }
    return out.build(rest.exprs(body.yields()));
  }

  private void trace(String stage, Body body) {
    environment.trace().accept(stage, lifted.with(body));
  }
}
