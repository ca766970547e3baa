package dev.loopopt.transform;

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
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Hands a stored value to the next iteration directly, where that would load it back.
 *
 * <pre>
 * for (j = 1; ...) a[j] = f(a[j - 1]);
 * p = a[0]; for (j = 1; ...) a[j] = p = f(p);
 * </pre>
 *
 * No other store may come between the two.
 */
public final class Carry {
  private final Loop loop;
  private final List<Reference> references;
  private final Set<Var> computed;

  private Carry(Loop loop, Scope scope) {
    this.loop = loop;
    this.references = Reference.in(loop, scope);
    this.computed = Walk.defined(loop);
    computed.remove(loop.index());
  }

  public static Body run(Loop loop, Scope scope) {
    return Iterations.hasUnitStep(loop) ? new Carry(loop, scope).run() : Body.of(loop);
  }

  private Body run() {
    Loop.Range range = loop.counted();
    Builder out = new Builder();
    Map<Reference, Var> carried = new LinkedHashMap<>();
    List<Expr> inits = new ArrayList<>();
    List<Stmt> statements = new ArrayList<>(loop.body().statements());
    Cloner renamed = new Cloner();
    for (Reference read : references) {
      for (Reference write : references) {
        if (!read.writes() && write.writes() && feeds(write, read)) {
          Stmt.Load load = (Stmt.Load) read.access();
          if (!carried.containsKey(write)) {
            Expr first = Cloner.substitute(load.index(), range.index(), range.from());
            Expr entered = Exprs.lt(range.from(), range.to());
            inits.addAll(
                out.add(
                    new Stmt.Load(
                        load.result().fresh(), load.array(), first, entered, load.line())));
            carried.put(write, load.result().fresh());
          }
          renamed.bind(load.result(), carried.getOrDefault(write, load.result()));
          statements.remove(load);
          break;
        }
      }
    }
    if (carried.isEmpty()) {
      return Body.of(loop);
    }
    List<Expr> next = new ArrayList<>(loop.body().yields());
    carried.keySet().forEach(write -> next.add(((Stmt.Store) write.access()).value()));
    Body body = renamed.body(new Body(statements, next));
    return out.build(
        out.addAll(Iterations.carrying(loop, range, List.copyOf(carried.values()), inits, body)));
  }

  private boolean feeds(Reference write, Reference read) {
    if (!isPlain(write)
        || !isPlain(read)
        || !write.access().array().equals(read.access().array())) {
      return false;
    }
    Polynomial stride = write.index().coefficient(loop.index());
    if (!stride.isConstant() || stride.is(0) || !read.index().plus(stride).equals(write.index())) {
      return false;
    }
    for (Reference other : references) {
      if (other.writes() && other.base().equals(read.base())) {
        int position = other.path().get(0).position();
        boolean afterWrite = position > write.path().get(0).position();
        boolean beforeRead = position < read.path().get(0).position();
        if ((afterWrite && mayMeet(other, write)) || (beforeRead && mayMeet(other, read))) {
          return false;
        }
      }
    }
    return true;
  }

  /** Whether the access runs in every iteration, at an address made of the index and invariants. */
  private boolean isPlain(Reference reference) {
    Stmt.Access access = reference.access();
    return reference.path().size() == 1
        && access.when().equals(Const.TRUE)
        && !access.array().usesAny(Walk.defined(loop))
        && !access.index().usesAny(computed)
        && reference.scope().isRegular(reference.index());
  }

  private static boolean mayMeet(Reference a, Reference b) {
    for (int i = 0; i < a.subscripts().size(); i++) {
      Polynomial gap = a.subscripts().get(i).minus(b.subscripts().get(i));
      if (gap.isConstant() && (int) gap.constant() != 0) {
        return false;
      }
    }
    return true;
  }
}
