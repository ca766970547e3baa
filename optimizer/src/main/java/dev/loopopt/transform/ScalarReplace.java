package dev.loopopt.transform;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Dependences;
import dev.loopopt.analysis.Reference;
import dev.loopopt.analysis.Scope;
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
import java.util.Set;

/**
 * Keeps an array element that a loop revisits in a carried value.
 *
 * <pre>
 * for (k) c[j] += a[k] * b[i];
 * s = c[j]; t = b[i]; for (k) s += a[k] * t; c[j] = s;
 * </pre>
 *
 * No other access of the loop may meet the element, unless both only read. The element is read and
 * written only if the loop would have done so.
 */
public final class ScalarReplace {
  private ScalarReplace() {}

  /** Replaces in every loop of the body, inner loops first. */
  public static Body run(Body body, Scope scope) {
    return Loops.insideOut(body, scope, ScalarReplace::in);
  }

  /** Replaces the elements that are invariant in this loop. */
  public static Body in(Loop loop, Scope scope) {
    if (!loop.isCounted() || Walk.has(loop.body(), Stmt.Call.class)) {
      return Body.of(loop);
    }
    Dependences dependences = new Dependences(loop, scope);
    Set<Var> local = Walk.defined(loop);
    for (Reference candidate : dependences.references()) {
      Stmt.Access access = candidate.access();
      if (access.array().usesAny(local) || access.index().usesAny(local)) {
        continue;
      }
      List<Reference> same = new ArrayList<>();
      List<Reference> others = new ArrayList<>();
      for (Reference other : dependences.references()) {
        (other.isAt(candidate) ? same : others).add(other);
      }
      Expr read = reached(same, false, loop, local);
      if (!read.equals(Const.FALSE) && isAlone(same, others, dependences)) {
        return replace(loop, scope, same, read, reached(same, true, loop, local));
      }
    }
    return Body.of(loop);
  }

  private static boolean isAlone(List<Reference> same, List<Reference> others, Dependences all) {
    boolean written = same.stream().anyMatch(Reference::writes);
    for (Reference other : others) {
      if ((written || other.writes()) && all.overlap(same.get(0), other)) {
        return false;
      }
    }
    return true;
  }

  /**
   * The invariant condition under which an access, or a store, is sure to run. None of the others
   * may run without it, so they all lie in its loops.
   */
  private static Expr reached(List<Reference> same, boolean stores, Loop loop, Set<Var> local) {
    for (Reference reference : same) {
      boolean certain = reference.access().when().equals(Const.TRUE);
      Expr reached = isEntered(loop);
      for (Reference.Step step : reference.path()) {
        for (Stmt earlier : step.body().statements().subList(0, step.position())) {
          certain &= !(earlier instanceof Stmt.Break);
        }
        certain &= !(step.statement() instanceof Stmt.If);
        if (step.statement() instanceof Loop inner) {
          reached = Exprs.and(reached, isEntered(inner));
        }
      }
      for (Reference other : same) {
        certain &= other.loops().containsAll(reference.loops());
      }
      if (certain && !reached.usesAny(local) && (reference.writes() || !stores)) {
        return reached;
      }
    }
    return Const.FALSE;
  }

  private static Expr isEntered(Loop loop) {
    return loop.isCounted() ? Exprs.lt(loop.counted().from(), loop.counted().to()) : Const.TRUE;
  }

  private static Body replace(
      Loop loop, Scope scope, List<Reference> same, Expr read, Expr stored) {
    Stmt.Access access = same.get(0).access();
    Builder out = new Builder();
    Var before = new Var(access.type(), "element");
    out.add(
        new Stmt.Load(before, access.array(), access.index(), tighten(read, scope), access.line()));
    Builder promoted = new Builder();
    Registers.promote(
        loop, s -> same.stream().anyMatch(r -> r.access().equals(s)), before, promoted);
    Body rest = Simplify.run(Body.of(promoted.build().statements().get(0)), Aliasing.DISTINCT);
    List<Expr> results = out.addAll(Loops.each(rest, scope, ScalarReplace::in));
    if (same.stream().anyMatch(Reference::writes)) {
      Expr after = results.get(loop.results().size());
      Expr when =
          stored.equals(Const.FALSE) ? Registers.differ(before, after) : tighten(stored, scope);
      out.add(new Stmt.Store(access.array(), access.index(), after, when, access.line()));
    }
    return out.build(results.subList(0, loop.results().size()));
  }

  private static Expr tighten(Expr condition, Scope scope) {
    return Bounds.ensureIfSeen(condition, scope, "inner loops run") ? Const.TRUE : condition;
  }
}
