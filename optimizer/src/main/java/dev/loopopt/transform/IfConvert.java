package dev.loopopt.transform;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;

/**
 * Flattens branches that hold only loads, stores, checks and such branches.
 *
 * <pre>
 * if (c) { b[i] = a[i]; x = 1; }     v = a[i] when c;  b[i] = v when c;
 * else { x = 2; }                    x = c ? 1 : 2;
 * </pre>
 *
 * <p>Always legal, since an access touches no memory where its predicate is false. A load needs no
 * predicate when its address is accessed anyway, and arms that end in stores to one address share
 * one store. {@link Simplify} then merges the repeated loads.
 */
public final class IfConvert {
  private final Addresses addresses = new Addresses();

  /** Accesses that have been made, or will be, whenever control is here: they are in range. */
  private final List<Stmt.Access> inRange = new ArrayList<>();

  private final Cloner names =
      new Cloner() {
        @Override
        public void statement(Stmt source, Builder out) {
          convert(source, out);
        }
      };

  private IfConvert() {}

  public static Body run(Body body) {
    return Walk.has(body, Stmt.If.class) ? new IfConvert().names.body(body) : body;
  }

  /** Whether {@link #predicate} accepts the body. */
  public static boolean canPredicate(Body body) {
    for (Stmt statement : Walk.all(body, Stmt.class)) {
      if (!(statement instanceof Stmt.Access
          || statement instanceof Stmt.Check
          || statement instanceof Stmt.Let
          || statement instanceof Stmt.If)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Appends a flat copy of {@code body} that does nothing unless the scalar condition holds, and
   * returns its yields, which mean nothing unless it holds.
   */
  public static List<Expr> predicate(Body body, Expr when, Builder out) {
    if (!canPredicate(body)) {
      throw new IllegalArgumentException("only accesses, checks and branches can be predicated");
    }
    IfConvert pass = new IfConvert();
    Body flat = pass.names.body(body);
    pass.inRange.clear();
    pass.append(flat.statements(), when, out);
    return flat.yields();
  }

  private void convert(Stmt source, Builder out) {
    int outer = inRange.size();
    if (source instanceof Stmt.If branch) {
      Expr condition = names.expr(branch.condition());
      Body then = names.body(branch.then());
      inRange.subList(outer, inRange.size()).clear();
      Body otherwise = names.body(branch.otherwise());
      inRange.subList(outer, inRange.size()).clear();
      List<Var> results = names.define(branch.results());
      Stmt.If copy = new Stmt.If(results, condition, then, otherwise, branch.line());
      boolean flat = canPredicate(then) && canPredicate(otherwise);
      names.bind(branch.results(), flat ? flatten(copy, out) : out.add(copy));
      return;
    }
    Stmt copy = names.copy(source);
    out.add(copy);
    inRange.subList(outer, inRange.size()).clear();
    if (copy instanceof Stmt.Access access && Const.is(access.when(), 1)) {
      inRange.add(access);
    }
  }

  private List<Expr> flatten(Stmt.If branch, Builder out) {
    Expr condition = branch.condition();
    List<Stmt> then = new ArrayList<>(branch.then().statements());
    List<Stmt> otherwise = new ArrayList<>(branch.otherwise().statements());
    if (!Walk.has(Body.of(branch), Stmt.Check.class)) {
      List<Stmt.Access> others = unconditional(branch.otherwise());
      for (Stmt.Access access : unconditional(branch.then())) {
        if (isAmong(access, others)) {
          inRange.add(access);
        }
      }
    }
    List<Stmt> merged = new ArrayList<>();
    while (!then.isEmpty()
        && !otherwise.isEmpty()
        && then.get(then.size() - 1) instanceof Stmt.Store a
        && otherwise.get(otherwise.size() - 1) instanceof Stmt.Store b
        && a.when().type().equals(b.when().type())
        && addresses.same(a, b)) {
      Expr value = Bodies.choose(a.type(), condition, a.value(), b.value());
      Expr when = Bodies.choose(a.when().type(), condition, a.when(), b.when());
      merged.add(0, new Stmt.Store(a.array(), a.index(), value, when, a.line()));
      then.remove(then.size() - 1);
      otherwise.remove(otherwise.size() - 1);
    }
    append(then, condition, out);
    append(otherwise, Exprs.not(condition), out);
    append(merged, Const.TRUE, out);
    List<Expr> results = new ArrayList<>();
    for (Var result : branch.results()) {
      Expr a = branch.then().yields().get(results.size());
      Expr b = branch.otherwise().yields().get(results.size());
      results.add(Bodies.choose(result.type(), condition, a, b));
    }
    return results;
  }

  private static List<Stmt.Access> unconditional(Body flat) {
    List<Stmt.Access> found = new ArrayList<>();
    for (Stmt.Access access : Walk.all(flat, Stmt.Access.class)) {
      if (Const.is(access.when(), 1)) {
        found.add(access);
      }
    }
    return found;
  }

  private boolean isAmong(Stmt.Access access, List<Stmt.Access> others) {
    for (Stmt.Access other : others) {
      if (addresses.same(access, other)) {
        return true;
      }
    }
    return false;
  }

  private void append(List<Stmt> flat, Expr condition, Builder out) {
    for (Stmt statement : flat) {
      if (statement instanceof Stmt.Check check) {
        out.add(check.with(Exprs.or(Exprs.not(condition), check.condition())));
      } else if (statement instanceof Stmt.Store store) {
        Expr when = both(condition, store.when());
        out.add(new Stmt.Store(store.array(), store.index(), store.value(), when, store.line()));
      } else if (statement instanceof Stmt.Load load && !isAmong(load, inRange)) {
        Expr when = both(condition, load.when());
        out.add(new Stmt.Load(load.result(), load.array(), load.index(), when, load.line()));
      } else {
        out.add(statement);
      }
    }
  }

  private static Expr both(Expr condition, Expr when) {
    return Exprs.and(Bodies.mask(condition, when.type()), when);
  }
}
