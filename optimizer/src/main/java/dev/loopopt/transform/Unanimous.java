package dev.loopopt.transform;

import dev.loopopt.analysis.Dependences;
import dev.loopopt.analysis.Reference;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Takes the branch around an inner loop out of a group of iterations, for the runs in which all of
 * them take it.
 *
 * <pre>{@code
 * for (k = g; k < g + 2; k++) if (b[k] != 0) for (j) f(k, j);
 * if (b[g] != 0 & b[g + 1] != 0) for (k) for (j) f(k, j); else the group as it was
 * }</pre>
 *
 * The group must not change what the condition reads.
 */
final class Unanimous {
  private Unanimous() {}

  /**
   * Runs a group of {@code size} iterations as {@code rewrite} makes it, where it can without a
   * branch.
   */
  static Body run(Loop group, int size, Scope scope, Function<Loop, Body> rewrite) {
    for (Stmt statement : group.body().statements()) {
      if (statement instanceof Stmt.If branch && Loops.armWithLoops(branch).isPresent()) {
        Optional<Body> test = test(group, branch, scope);
        if (test.isPresent()) {
          return versioned(group, size, branch, test.get(), rewrite);
        }
      }
    }
    return rewrite.apply(group);
  }

  /** The branch's condition with the loads that it needs, if these can run ahead of the group. */
  private static Optional<Body> test(Loop group, Stmt.If branch, Scope scope) {
    Dependences dependences = new Dependences(group, scope);
    List<Reference> references = dependences.references();
    Set<Var> needed = new HashSet<>(branch.condition().vars());
    List<Stmt> loads = new ArrayList<>();
    for (int i = references.size() - 1; i >= 0; i--) {
      Reference reference = references.get(i);
      if (reference.access() instanceof Stmt.Load load
          && needed.contains(load.result())
          && !dependences.isWritten(reference)) {
        loads.add(0, load);
        load.operands().forEach(operand -> needed.addAll(operand.vars()));
      }
    }
    Body test = new Body(loads, List.of(branch.condition()));
    Set<Var> computed = Walk.defined(group);
    computed.remove(group.index());
    boolean known = Collections.disjoint(Walk.free(test), computed);
    return known && loads.stream().noneMatch(load -> steers(load.results().get(0), group, branch))
        ? Optional.of(test)
        : Optional.empty();
  }

  /**
   * Whether the branch may be what keeps an access in bounds. The group reads the value again, and
   * another thread may have changed it by then.
   */
  private static boolean steers(Var value, Loop group, Stmt.If branch) {
    List<Expr> steering = new ArrayList<>();
    for (Stmt statement : Walk.all(group.body(), Stmt.class)) {
      if (statement instanceof Stmt.Access access) {
        steering.addAll(List.of(access.array(), access.index(), access.when()));
      } else if (!statement.equals(branch)) {
        steering.addAll(statement.operands());
      }
      for (Body inner : statement.bodies()) {
        inner.yields().stream()
            .filter(next -> !next.type().lane().isFloating())
            .forEach(steering::add);
      }
    }
    return steering.stream().anyMatch(each -> each.uses(value));
  }

  private static Body versioned(
      Loop group, int size, Stmt.If branch, Body test, Function<Loop, Body> rewrite) {
    boolean holds = Loops.armWithLoops(branch).orElseThrow();
    Builder out = new Builder();
    Expr all = Const.TRUE;
    for (int copy = 0; copy < size; copy++) {
      Cloner at = new Cloner().bind(group.index(), Exprs.add(group.counted().from(), copy));
      Expr condition = at.inline(test, out).get(0);
      all = Exprs.and(all, holds ? condition : Exprs.not(condition));
    }
    Loop straight =
        new Cloner() {
          @Override
          public void statement(Stmt source, Builder body) {
            if (source.equals(branch)) {
              bind(branch.results(), inline(holds ? branch.then() : branch.otherwise(), body));
            } else {
              super.statement(source, body);
            }
          }
        }.copy(group);
    Body agreed = rewrite.apply(straight);

    // The estimates take the new branch to be as biased as the old one.
    return out.build(
        holds
            ? out.branch(all, agreed, Body.of(group), branch.line())
            : out.branch(Exprs.not(all), Body.of(group), agreed, branch.line()));
  }
}
