package dev.loopopt.transform;

import dev.loopopt.analysis.Dependences;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reference;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives an innermost loop's accesses one index, by copying the others' elements through scratch
 * arrays. HotSpot cannot tell arrays of one type apart, and vectorizes no other shape.
 *
 * <pre>
 * for (j = 1; j &lt; n; j++) b[j] = a[j] - a[j - 1];
 * arraycopy(a, 0, t, 1, n - 1); for (j = 1; j &lt; n; j++) b[j] = a[j] - t[j];
 * </pre>
 *
 * No iteration may read what the loop has written to a copied element.
 */
public final class Align {
  private final Loop loop;
  private final Scope scope;
  private final Entry entry;
  private final Dependences dependences;
  private final Set<Var> local;
  private final Polynomial home;

  /** The buffers of earlier loops, which this one may use again. */
  private final List<Expr> buffers;

  private Align(Loop loop, Scope scope, Entry entry, List<Expr> buffers) {
    this.buffers = buffers;
    this.loop = loop;
    this.scope = scope;
    this.entry = entry;
    this.dependences = new Dependences(loop, scope);
    this.local = Walk.defined(loop);
    this.home = Polynomial.atom(loop.index()).minus(Polynomial.of(Expansion.origin(loop, scope)));
  }

  /** Aligns each of the body's loops, which all have one range. */
  public static Body run(Body body, Scope scope, Entry entry) {
    List<Expr> buffers = new ArrayList<>();
    return Loops.each(body, scope, (loop, at) -> new Align(loop, at, entry, buffers).run());
  }

  private Body run() {
    List<Reference> moved = dependences.references().stream().filter(this::isOffset).toList();
    if (moved.isEmpty()) {
      return Body.of(loop);
    }
    requireOrder(moved);
    Loop.Range range = loop.counted();
    Cloner first = new Cloner().bind(loop.index(), range.from());
    Expr at = home.toExpr(Prim.INT);
    Expr count = Ranges.tidy(Exprs.sub(range.to(), range.from()));
    Builder before = new Builder();
    Builder after = new Builder();
    Map<List<Object>, Expr> taken = new HashMap<>();
    List<Stmt> statements = new ArrayList<>(loop.body().statements());
    for (Reference reference : moved) {
      Stmt.Access access = reference.access();
      List<Object> stream = List.of(access.array(), reference.index());
      Expr buffer =
          taken.containsKey(stream) ? taken.get(stream) : bufferOf(access.type(), taken.values());
      taken.put(stream, buffer);
      Expr start = first.expr(access.index());
      int position = reference.path().get(0).position();
      if (access instanceof Stmt.Store store) {
        after.add(Helpers.arraycopy(buffer, first.expr(at), access.array(), start, count));
        statements.set(
            position, new Stmt.Store(buffer, at, store.value(), Const.TRUE, access.line()));
      } else {
        before.add(Helpers.arraycopy(access.array(), start, buffer, first.expr(at), count));
        statements.set(
            position,
            new Stmt.Load(access.results().get(0), buffer, at, Const.TRUE, access.line()));
      }
    }
    List<Expr> results = before.add(loop.with(new Body(statements, loop.body().yields())));
    before.addAll(after.build());
    Builder out = new Builder();
    // A copy of nothing still checks its positions.
    Expr entered = Exprs.lt(range.from(), range.to());
    return out.build(out.branch(entered, before.build(results), Body.yielding(loop.inits())));
  }

  private Expr bufferOf(Type element, Collection<Expr> taken) {
    for (Expr buffer : buffers) {
      if (Exprs.elementType(buffer).equals(element) && !taken.contains(buffer)) {
        return buffer;
      }
    }
    Expr buffer = Expansion.slots(element, loop, scope, entry);
    buffers.add(buffer);
    return buffer;
  }

  /** Whether the access walks beside the common index, in a type that the loop stores. */
  private boolean isOffset(Reference reference) {
    Stmt.Access access = reference.access();
    return reference.path().size() == 1
        && access.when().equals(Const.TRUE)
        && !access.array().usesAny(local)
        && reference.index().coefficient(loop.index()).is(1)
        && !reference.index().without(loop.index()).usesAny(local)
        && !reference.index().equals(home)
        && dependences.references().stream()
            .anyMatch(other -> other.writes() && other.access().type() == access.type());
  }

  /** Copied loads now run before the loop, and copied stores after it, one statement at a time. */
  private void requireOrder(List<Reference> moved) {
    dependences.require(
        reference -> List.of(Polynomial.of(turn(reference, moved))), Dependences.ANY_DISTANCE);
    dependences.requireStoresLast();
  }

  private static long turn(Reference reference, List<Reference> moved) {
    if (!moved.contains(reference)) {
      return 1;
    }
    return reference.writes() ? 2L + reference.path().get(0).position() : 0;
  }
}
