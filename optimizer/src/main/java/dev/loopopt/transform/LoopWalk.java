package dev.loopopt.transform;

import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Offers each loop of a body to a rule, and returns the very same body if the rule took none.
 *
 * <p>An outermost loop that holds a check is not offered: a failed check ends that one loop and
 * repeats its iteration, which is wrong once the loop is split or its iterations are merged.
 */
final class LoopWalk {
  /** A rewrite of one loop. */
  @FunctionalInterface
  interface Rule {
    /** What replaces the loop and yields its results, or null to keep it. */
    @Nullable Body apply(Loop loop, Scope scope);
  }

  private final Rule rule;
  private final boolean innerFirst;

  private LoopWalk(Rule rule, boolean innerFirst) {
    this.rule = rule;
    this.innerFirst = innerFirst;
  }

  static Body innerFirst(Body body, Scope scope, Rule rule) {
    return new LoopWalk(rule, true).body(body, scope, !scope.ranges().isEmpty());
  }

  /** Does not look inside what the rule returns. */
  static Body outerFirst(Body body, Scope scope, Rule rule) {
    return new LoopWalk(rule, false).body(body, scope, !scope.ranges().isEmpty());
  }

  /** Offers only the loops that hold no other. */
  static Body innermost(Body body, Scope scope, Rule rule) {
    return outerFirst(
        body, scope, (loop, at) -> Walk.has(loop.body(), Loop.class) ? null : rule.apply(loop, at));
  }

  private Body body(Body body, Scope scope, boolean inLoop) {
    Builder out = new Builder();
    Cloner renamed = null;
    boolean changed = false;
    for (Stmt source : body.statements()) {
      Stmt statement = renamed == null ? source : renamed.copy(source);
      Stmt visited = innerFirst ? inside(statement, scope, inLoop) : statement;
      Body replacement =
          visited instanceof Loop loop && (inLoop || !Walk.has(loop.body(), Stmt.Check.class))
              ? rule.apply(loop, scope)
              : null;
      if (replacement != null) {
        renamed = renamed == null ? new Cloner() : renamed;
        renamed.bind(source.results(), out.addAll(replacement));
      } else {
        visited = innerFirst ? visited : inside(statement, scope, inLoop);
        out.add(visited);
      }
      changed |= replacement != null || visited != statement;
    }
    if (!changed) {
      return body;
    }
    return out.build(renamed == null ? body.yields() : renamed.exprs(body.yields()));
  }

  private Stmt inside(Stmt statement, Scope scope, boolean inLoop) {
    Scope within = statement instanceof Loop loop ? scope.inside(loop) : scope;
    List<Body> bodies = new ArrayList<>();
    for (Body inner : statement.bodies()) {
      bodies.add(body(inner, within, inLoop || statement instanceof Loop));
    }
    return Bodies.replace(statement, bodies);
  }
}
