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
import java.util.function.Predicate;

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
  /** The references to one element, and when the loop is sure to read it and to store it. */
  private record Element(List<Reference> references, Expr read, Expr stored) {
    boolean isTouchedBy(Stmt statement) {
      return references.stream().anyMatch(reference -> reference.access().equals(statement));
    }
  }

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
    List<Element> elements = new ArrayList<>();
    List<Reference> seen = new ArrayList<>();
    for (Reference candidate : dependences.references()) {
      Stmt.Access access = candidate.access();
      if (access.array().usesAny(local)
          || access.index().usesAny(local)
          || seen.stream().anyMatch(candidate::isAt)) {
        continue;
      }
      seen.add(candidate);
      List<Reference> same = new ArrayList<>();
      List<Reference> others = new ArrayList<>();
      for (Reference other : dependences.references()) {
        (other.isAt(candidate) ? same : others).add(other);
      }
      Expr read = reached(same, false, loop, local);
      if (!read.equals(Const.FALSE) && isAlone(same, others, dependences)) {
        elements.add(new Element(same, read, reached(same, true, loop, local)));
      }
    }
    return elements.isEmpty() ? Body.of(loop) : replace(loop, scope, elements);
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

  private static Body replace(Loop loop, Scope scope, List<Element> elements) {
    Builder out = new Builder();
    List<Expr> before = new ArrayList<>();
    List<Predicate<Stmt>> touches = new ArrayList<>();
    for (Element element : elements) {
      Stmt.Access access = element.references.get(0).access();
      Var value = new Var(access.type(), "element");
      out.add(
          new Stmt.Load(
              value, access.array(), access.index(), tighten(element.read, scope), access.line()));
      before.add(value);
      touches.add(element::isTouchedBy);
    }
    Builder promoted = new Builder();
    Registers.promote(loop, touches, before, promoted);
    // An element that is now in a register may be the index of another.
    Body rest = Simplify.run(Body.of(promoted.build().statements().get(0)), Aliasing.DISTINCT);
    List<Expr> results = out.addAll(Loops.each(rest, scope, ScalarReplace::in));
    for (int i = 0; i < elements.size(); i++) {
      Element element = elements.get(i);
      if (element.references.stream().anyMatch(Reference::writes)) {
        Stmt.Access access = element.references.get(0).access();
        Expr after = results.get(loop.results().size() + i);
        Expr when =
            element.stored.equals(Const.FALSE)
                ? Registers.differ(before.get(i), after)
                : tighten(element.stored, scope);
        out.add(new Stmt.Store(access.array(), access.index(), after, when, access.line()));
      }
    }
    return out.build(results.subList(0, loop.results().size()));
  }

  private static Expr tighten(Expr condition, Scope scope) {
    return Bounds.ensureIfSeen(condition, scope, "inner loops run") ? Const.TRUE : condition;
  }
}
