package dev.loopopt.vector;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;

/**
 * Widens the statements of a body. Each runs under a mask of the lanes that reach it. That mask is
 * never empty where a uniform load or an inner loop runs, so those need no lane's permission.
 */
final class Widener {
  private final Stage stage;
  private final Values values;
  private final Accesses accesses;

  Widener(Stage stage) {
    this.stage = stage;
    this.values = stage.values();
    this.accesses = new Accesses(stage);
  }

  /** Widens one statement of {@code body} other than a {@code Break}. */
  void statement(Stmt statement, Body body, List<Expr> masks, Builder out) {
    stage.reached(statement);
    if (statement instanceof Stmt.Access access) {
      accesses.widen(access, body, masks, out);
    } else if (statement instanceof Stmt.Let let) {
      bind(List.of(let.result()), flatten(List.of(let.result()), List.of(let.value())));
    } else if (statement instanceof Stmt.If branch) {
      branch(branch, masks, out);
    } else if (statement instanceof Loop inner) {
      new InnerLoop(stage, this, inner).widen(masks, out);
    } else {
      throw stage.declined("a call, check or field access");
    }
  }

  /** The values that go to {@code targets}: every part for a varying target, else one scalar. */
  List<Expr> flatten(List<Var> targets, List<? extends Expr> sources) {
    List<Expr> flat = new ArrayList<>();
    for (int k = 0; k < targets.size(); k++) {
      if (stage.varies(targets.get(k))) {
        flat.addAll(values.of(sources.get(k)));
      } else {
        flat.add(values.scalar(sources.get(k)));
      }
    }
    return flat;
  }

  /** The inverse of {@link #flatten}. */
  void bind(List<Var> targets, List<? extends Expr> flat) {
    int at = 0;
    for (Var target : targets) {
      if (stage.varies(target)) {
        values.bind(target, flat.subList(at, at + stage.unroll()));
        at += stage.unroll();
      } else {
        values.bindScalar(target, flat.get(at++));
      }
    }
  }

  private void branch(Stmt.If branch, List<Expr> masks, Builder out) {
    List<Var> results = branch.results();
    Expr condition = branch.condition();
    if (!stage.varies(condition)) {
      Body then = arm(branch.then(), results, masks);
      Body otherwise = arm(branch.otherwise(), results, masks);
      bind(results, out.branch(values.scalar(condition), then, otherwise, branch.line()));
      return;
    }
    List<Expr> taken = values.of(condition);
    List<Expr> a = masked(branch.then(), results, Vectors.and(masks, taken), out);
    List<Expr> notTaken = Vectors.and(masks, values.of(Exprs.not(condition)));
    List<Expr> b = masked(branch.otherwise(), results, notTaken, out);
    List<Expr> merged = new ArrayList<>();
    for (int k = 0; k < a.size(); k++) {
      merged.add(Exprs.select(taken.get(k % stage.unroll()), a.get(k), b.get(k)));
    }
    bind(results, merged);
  }

  private List<Expr> masked(Body arm, List<Var> results, List<Expr> masks, Builder out) {
    Body widened = arm(arm, results, masks);
    boolean needsLane = Walk.has(arm, Loop.class);
    for (Stmt.Load load : Walk.all(arm, Stmt.Load.class)) {
      needsLane |= !stage.varies(load.index());
    }
    if (!needsLane) {
      return out.addAll(widened);
    }
    List<Expr> unused = new ArrayList<>();
    for (Expr value : widened.yields()) {
      unused.add(Const.zero(value.type()));
    }
    return out.branch(Vectors.any(masks), widened, Body.yielding(unused));
  }

  private Body arm(Body arm, List<Var> results, List<Expr> masks) {
    Builder out = new Builder();
    for (Stmt statement : arm.statements()) {
      statement(statement, arm, masks, out);
    }
    return out.build(flatten(results, arm.yields()));
  }
}
