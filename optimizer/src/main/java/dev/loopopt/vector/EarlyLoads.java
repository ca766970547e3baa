package dev.loopopt.vector;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reference;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The loads that can be made for a group of iterations before any of them stores or leaves. */
final class EarlyLoads {
  private final List<Stmt.Load> loads = new ArrayList<>();
  private final Set<Var> late;

  EarlyLoads(Loop loop) {
    this.late = Walk.defined(loop);
    late.remove(loop.index());
    Set<Expr> stored = new HashSet<>();
    for (Stmt statement : loop.body().statements()) {
      if (Exits.guardsAccesses(statement, loop)) {
        return;
      }
      if (statement instanceof Stmt.Load load
          && !stored.contains(Reference.baseOf(load.array()))
          && IndexFunction.covers(loop, load.index())
          && Polynomial.of(load.index()).stride(loop.index()).isPresent()
          && IndexFunction.covers(loop, load.array())
          && (Vectors.isFull(load.when()) || !(load.when().usesAny(late) || loop.hasBreak()))) {
        loads.add(load);
        late.remove(load.result());
      }
      for (Stmt.Store store : Walk.all(statement, Stmt.Store.class)) {
        stored.add(Reference.baseOf(store.array()));
      }
    }
  }

  List<Stmt.Load> all() {
    return loads;
  }

  /** The variables of the loop that are not known ahead. */
  Set<Var> late() {
    return late;
  }

  /** Whether a value is known ahead, and depends on what is read. */
  boolean decide(Expr value) {
    return !value.usesAny(late) && !neededBy(value).statements().isEmpty();
  }

  Body neededBy(Expr value) {
    Set<Var> needed = new HashSet<>(value.vars());
    List<Stmt> found = new ArrayList<>();
    for (int k = loads.size() - 1; k >= 0; k--) {
      if (needed.contains(loads.get(k).result())) {
        found.add(0, loads.get(k));
        needed.addAll(loads.get(k).when().vars());
      }
    }
    return new Body(found, List.of());
  }

  /**
   * Whether an access moves on by one element of one array in each iteration, whatever the data.
   */
  static boolean isStream(Stmt.Access access, Loop loop) {
    return Vectors.isFull(access.when()) && advancesByOne(access, loop);
  }

  /** As {@link #isStream}, for an access that some iterations may skip. */
  static boolean advancesByOne(Stmt.Access access, Loop loop) {
    return access.type() instanceof Prim
        && !access.array().usesAny(Walk.defined(loop))
        && IndexFunction.covers(loop, access.index())
        && Polynomial.of(access.index()).stride(loop.index()).orElse(Polynomial.ZERO).is(1);
  }
}
