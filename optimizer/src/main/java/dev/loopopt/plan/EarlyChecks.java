package dev.loopopt.plan;

import dev.loopopt.analysis.Reference;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.transform.Entry;
import dev.loopopt.transform.Loops;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Moves checks on loaded values to the start of an iteration of a kernel's nest, where handing back
 * is still possible.
 *
 * <pre>
 * for (t) for (j) { c[t][j] = 0; check(o[t] in b[j]); f(b[j][o[t]]); }
 * for (t) { v = o[t]; check(v in b[0]); for (j) { c[t][j] = 0; f(b[j][v]); } }
 * </pre>
 *
 * An early check can only make the kernel hand back needlessly. Those in branches stay, since the
 * branch may be what keeps them from failing. The nest must not write the loaded arrays.
 */
final class EarlyChecks {
  private final Entry entry;
  private final Set<Expr> written = new HashSet<>();

  /** The variables that have no value at the start of an iteration. */
  private final Set<Var> late;

  /** The loads that could move, in order. */
  private final Map<Var, Stmt.Load> movable = new LinkedHashMap<>();

  private final Set<Var> moved = new HashSet<>();
  private final List<Stmt> start = new ArrayList<>();

  private EarlyChecks(Loop nest, Entry entry) {
    this.entry = entry;
    this.late = new HashSet<>(Walk.defined(nest));
    nest.variables().forEach(late::remove);
    for (Stmt.Store store : Walk.all(nest, Stmt.Store.class)) {
      written.add(Reference.baseOf(store.array()));
    }
  }

  static Loop run(Loop nest, Entry entry) {
    if (Loops.isInnermost(nest)) {
      return nest;
    }
    EarlyChecks pass = new EarlyChecks(nest, entry);
    Body rest = pass.without(nest.body());
    if (pass.moved.isEmpty()) {
      return nest;
    }
    pass.start.addAll(pass.withoutMovedLoads(rest).statements());
    return nest.with(new Body(pass.start, rest.yields()));
  }

  private Body without(Body body) {
    Builder out = new Builder();
    for (Stmt statement : body.statements()) {
      if (statement instanceof Loop inner) {
        out.add(inner.with(without(inner.body())));
      } else if (statement instanceof Stmt.Check check) {
        List<Expr> left = new ArrayList<>();
        for (Expr part : Exprs.conjuncts(check.condition())) {
          if (part.usesAny(movable.keySet()) && !part.usesAny(late)) {
            moveLoads(part);
            start.add(check.with(part));
          } else {
            left.add(part);
          }
        }
        out.add(check.with(Exprs.all(left)));
      } else {
        if (statement instanceof Stmt.Load load && canMove(load)) {
          movable.put(load.result(), load);
          late.remove(load.result());
        }
        out.add(statement);
      }
    }
    return out.build(body.yields());
  }

  private boolean canMove(Stmt.Load load) {
    return Const.is(load.when(), 1)
        && !written.contains(Reference.baseOf(load.array()))
        && !load.array().usesAny(late)
        && !load.index().usesAny(late);
  }

  private void moveLoads(Expr value) {
    for (Var variable : value.vars()) {
      Stmt.Load load = movable.get(variable);
      if (load != null && moved.add(variable)) {
        load.operands().forEach(this::moveLoads);
        checkBounds(load.array(), load.index(), load.line());
        start.add(load);
      }
    }
  }

  private void checkBounds(Expr array, Expr index, int line) {
    if (array.is(Op.ROW)) {
      checkBounds(array.arg(0), array.arg(1), line);
    }
    start.add(
        new Stmt.Check(
            entry.inBounds(array, index),
            Stmt.Check.Reason.THROW,
            "the index into " + Reference.baseOf(array),
            line));
  }

  private Body withoutMovedLoads(Body body) {
    Builder out = new Builder();
    for (Stmt statement : body.statements()) {
      if (statement instanceof Loop inner) {
        out.add(inner.with(withoutMovedLoads(inner.body())));
      } else if (!(statement instanceof Stmt.Load load && moved.contains(load.result()))) {
        out.add(statement);
      }
    }
    return out.build(body.yields());
  }
}
