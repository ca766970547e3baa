package dev.loopopt.transform;

import dev.loopopt.analysis.Dependences;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Jams an inner loop that its data end: a few outer iterations run it side by side until the first
 * of them would leave, and each then finishes alone.
 *
 * <pre>
 * for (i) { for (k = 0; k &lt; m &amp;&amp; p(x); k++) x = f(x); out[i] = k; }
 * for (i += 2) { for (k = 0; k &lt; m &amp;&amp; p(x) &amp;&amp; p(y); k++) { x = f(x); y = f(y); } ... }
 * </pre>
 *
 * Nothing up to the end of the inner loop may write, or read what an earlier iteration writes.
 */
public final class Abreast {
  private final Loop group;
  private final Loop inner;
  private final Body early;
  private final Body late;

  private Abreast(Loop group) {
    List<Stmt> statements = group.body().statements();
    int position = position(group);
    this.group = group;
    this.inner = (Loop) statements.get(position);
    this.early = new Body(statements.subList(0, position), List.of());
    this.late =
        new Body(statements.subList(position + 1, statements.size()), group.body().yields());
  }

  /** Whether the loop's first inner loop is one to run side by side. */
  public static boolean applies(Loop loop) {
    int position = position(loop);
    if (position < 0 || !Loops.isFull(loop)) {
      return false;
    }
    List<Stmt> shared = loop.body().statements().subList(0, position + 1);
    Loop inner = (Loop) shared.get(position);
    Set<Var> local = Walk.defined(loop);
    return inner.hasBreak()
        && Iterations.hasUnitStep(inner)
        && !inner.counted().from().usesAny(local)
        && !inner.counted().to().usesAny(local)
        && shared.stream().noneMatch(Walk::writes)
        && Collections.disjoint(Walk.used(new Body(shared, List.of())), loop.carried());
  }

  public static Body run(Loop loop, int factor, Scope scope) {
    int position = position(loop);
    new Dependences(loop, scope)
        .require(
            reference ->
                List.of(Polynomial.of(reference.path().get(0).position() <= position ? 0 : 1)),
            factor);
    Body jammed = Ranges.groups(loop, factor, group -> new Abreast(group).jam(factor), Body::of);
    return Simplify.run(jammed, Aliasing.DISTINCT);
  }

  private static int position(Loop loop) {
    List<Stmt> statements = loop.body().statements();
    for (int position = 0; position < statements.size(); position++) {
      if (statements.get(position) instanceof Loop) {
        return position;
      }
    }
    return -1;
  }

  private Body jam(int factor) {
    Builder out = new Builder();
    List<Cloner> copies = new ArrayList<>();
    List<Expr> inits = new ArrayList<>(List.of(inner.counted().from()));
    for (int i = 0; i < factor; i++) {
      Cloner copy = new Cloner().bind(group.index(), Exprs.add(group.counted().from(), i));
      copy.inline(early, out);
      inits.addAll(copy.exprs(inner.inits()));
      copies.add(copy);
    }
    List<Expr> reached =
        out.loop(
            inner.counted().from(),
            inner.counted().to(),
            1,
            inits,
            (body, index, carried) -> together(copies, index, carried, body));
    List<Expr> values = group.inits();
    for (int i = 0; i < factor; i++) {
      Cloner copy = copies.get(i);
      Loop rest = copy.copy(inner);
      Loop.Range range = rest.counted().between(reached.get(0), rest.counted().to());
      out.add(rest.with(range).startingAt(stateOf(i, reached)));
      values = copy.bind(group.carried(), values).inline(late, out);
    }
    return out.build(values);
  }

  /** One iteration of every copy. Any exit leaves all of them at the iteration's start. */
  private List<Expr> together(List<Cloner> copies, Var index, List<Expr> carried, Builder out) {
    List<Expr> start = new ArrayList<>(carried);
    start.set(0, index);
    List<Expr> next = new ArrayList<>(List.of(Exprs.add(index, 1)));
    for (int i = 0; i < copies.size(); i++) {
      Cloner copy = copies.get(i).bind(inner.index(), index);
      copy.bind(inner.carried(), stateOf(i, carried));
      for (Stmt statement : inner.body().statements()) {
        if (statement instanceof Stmt.Break exit) {
          out.add(new Stmt.Break(copy.expr(exit.condition()), start, exit.line()));
        } else {
          copy.statement(statement, out);
        }
      }
      next.addAll(copy.exprs(inner.body().yields()));
    }
    return next;
  }

  private List<Expr> stateOf(int copy, List<Expr> all) {
    int size = inner.carried().size();
    return all.subList(1 + copy * size, 1 + (copy + 1) * size);
  }
}
