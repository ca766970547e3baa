package dev.loopopt.transform;

import static dev.loopopt.transform.Iterations.concat;

import dev.loopopt.analysis.Dependences;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs two adjacent loops as one over the indices that they share. The other indices, whether their
 * number is a constant or not, run in loops before and after.
 *
 * <pre>
 * for (i = 0; i < n; i++) f(i);  for (j = 0; j < m; j++) g(j);
 * for (i = 0; i < min(n, m); i++) { f(i); g(i); }  for (; i < n; i++) f(i);  for (; j < m; j++) g(j);
 * </pre>
 *
 * Legal when the second loop uses no result of the first, and none of its iterations depends on a
 * later iteration of the first.
 */
public final class Fuse {
  private Fuse() {}

  /** Returns the very same body if no two loops can be fused. */
  public static Body run(Body body, Scope scope) {
    List<Stmt> statements = body.statements();
    for (int i = 0; i + 1 < statements.size(); i++) {
      if (statements.get(i) instanceof Loop first && statements.get(i + 1) instanceof Loop second) {
        Body fused = fuse(first, second, scope);
        if (fused != null) {
          Builder out = new Builder();
          out.addAll(inside(new Body(statements.subList(0, i), List.of()), scope));
          List<Expr> results = out.addAll(inside(fused, scope));
          Cloner renamed = new Cloner().bind(concat(first.results(), second.results()), results);
          Body rest = new Body(statements.subList(i + 2, statements.size()), body.yields());
          return out.build(out.addAll(run(renamed.body(rest), scope)));
        }
      }
    }
    return inside(body, scope);
  }

  private static Body inside(Body body, Scope scope) {
    return Bodies.mapInner(
        body,
        (owner, inner) -> run(inner, owner instanceof Loop loop ? scope.inside(loop) : scope));
  }

  private static @Nullable Body fuse(Loop first, Loop second, Scope scope) {
    if (!isFusible(first)
        || !isFusible(second)
        || !Collections.disjoint(first.results(), Walk.used(Body.of(second)))) {
      return null;
    }
    Loop.Range a = first.counted();
    Loop.Range b = second.counted();
    List<Expr> inits = concat(first.inits(), second.inits());
    Loop whole =
        joined(first, second, Ranges.min(a.from(), b.from()), Ranges.max(a.to(), b.to()), inits);
    int boundary = first.body().statements().size();
    Dependences.Order original =
        reference -> List.of(Polynomial.of(reference.path().get(0).position() < boundary ? 0 : 1));
    if (new Dependences(whole, scope).reversedBy(original, Dependences.ANY_DISTANCE).isPresent()) {
      return null;
    }
    Expr from = Ranges.max(a.from(), b.from());
    Expr to = Ranges.min(a.to(), b.to());
    Builder out = new Builder();
    List<Expr> values = new ArrayList<>();
    for (Loop loop : List.of(first, second)) {
      Loop.Range range = loop.counted();
      Loop head = Ranges.part(loop, range.from(), Ranges.min(range.to(), from), loop.inits());
      values.addAll(from.equals(range.from()) ? loop.inits() : out.add(head));
    }
    values = out.add(joined(first, second, from, to, values));
    List<Expr> results = new ArrayList<>();
    for (Loop loop : List.of(first, second)) {
      List<Expr> own = values.subList(results.size(), results.size() + loop.inits().size());
      results.addAll(out.add(Ranges.part(loop, Ranges.max(from, to), loop.counted().to(), own)));
    }
    return out.build(results);
  }

  private static boolean isFusible(Loop loop) {
    return Loops.isFull(loop) && Bodies.onlyAccessesArrays(loop.body());
  }

  private static Loop joined(Loop first, Loop second, Expr from, Expr to, List<Expr> inits) {
    Cloner copy = new Cloner();
    Var index = copy.define(first.index());
    List<Var> carried =
        copy.bind(second.index(), index).define(concat(first.carried(), second.carried()));
    Builder body = new Builder();
    List<Expr> next = concat(copy.inline(first.body(), body), copy.inline(second.body(), body));
    Loop.Range range = new Loop.Range(index, from, to, 1);
    return new Loop(
        Builder.varsLike(carried), range, carried, inits, body.build(next), first.line());
  }
}
