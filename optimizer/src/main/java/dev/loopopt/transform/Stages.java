package dev.loopopt.transform;

import dev.loopopt.analysis.Dependences;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Cuts a large innermost loop into loops that each compute a part of its expressions, and pass it
 * on in a scratch array. HotSpot vectorizes only small bodies.
 *
 * <pre>
 * for (j) y[j] = a[j] + b[j] + c[j] + d[j];
 * for (j) t[j] = a[j] + b[j]; for (j) y[j] = t[j] + c[j] + d[j];
 * </pre>
 *
 * No iteration may read what the loop has written.
 */
public final class Stages {
  /** The size of an access, where an operation counts one: it has an address and a range check. */
  public static final int ACCESS_SIZE = 5;

  private final Loop loop;
  private final int limit;
  private final Set<Var> local;
  private final Map<Expr, Stmt.Load> loads = new LinkedHashMap<>();
  private final Set<Expr> placed = new HashSet<>();
  private final Set<Expr> kept = new HashSet<>();
  private final Cloner renamed = new Cloner();
  private final List<Stmt> statements = new ArrayList<>();
  private final List<Integer> cuts = new ArrayList<>();

  private Stages(Loop loop, int limit) {
    this.loop = loop;
    this.limit = limit;
    this.local = Walk.defined(loop);
    Walk.all(loop, Stmt.Load.class).forEach(load -> loads.put(load.result(), load));
  }

  /** The body must hold only accesses at regular addresses. No stage is larger than the limit. */
  public static Body run(Loop loop, int limit, Scope scope, Entry entry) {
    Stages pass = new Stages(loop, limit);
    Loop staged = pass.cut();
    if (pass.cuts.isEmpty()) {
      return Body.of(loop);
    }
    new Dependences(loop, scope).requireStoresLast();
    return Cloner.droppingLets().body(Distribute.at(staged, pass.cuts, scope, entry));
  }

  private Loop cut() {
    List<Stmt.Store> stores = Walk.all(loop, Stmt.Store.class);
    List<Expr> roots = new ArrayList<>(loop.body().yields());
    stores.forEach(store -> roots.add(store.value()));
    for (Expr value : Walk.expressions(roots)) {
      fit(value.args(), 1 + ACCESS_SIZE);
    }
    fit(roots, ACCESS_SIZE * stores.size());
    load(roots);
    stores.forEach(store -> statements.add(renamed.copy(store)));
    return loop.with(new Body(statements, renamed.exprs(loop.body().yields())));
  }

  /** Computes the largest of the values in earlier stages, until the rest fit with the extra. */
  private void fit(List<Expr> values, int extra) {
    while (size(values) + extra > limit) {
      Expr largest = null;
      for (Expr value : values) {
        int size = size(List.of(value));
        if (size > ACCESS_SIZE + 1
            && !value.usesAny(loop.carried())
            && (largest == null || size > size(List.of(largest)))) {
          largest = value;
        }
      }
      if (largest == null) {
        return;
      }
      load(List.of(largest));
      Var result = new Var(largest.type(), "stage");
      statements.add(new Stmt.Let(result, renamed.expr(largest)));
      cuts.add(statements.size());
      renamed.bind(largest, result);
      kept.add(largest);
    }
  }

  private void load(List<Expr> values) {
    for (Expr part : parts(values)) {
      Stmt.Load load = loads.get(part);
      if (load != null && placed.add(part)) {
        statements.add(load);
      }
    }
  }

  private int size(List<Expr> values) {
    int size = 0;
    for (Expr part : parts(values)) {
      size += part instanceof Apply && !kept.contains(part) ? 1 : ACCESS_SIZE;
    }
    return size;
  }

  /** What one stage would compute or load for the values. */
  private Set<Expr> parts(List<Expr> values) {
    Set<Expr> found = new LinkedHashSet<>();
    Deque<Expr> open = new ArrayDeque<>(values);
    while (!open.isEmpty()) {
      Expr value = open.pop();
      if (value.usesAny(local) && found.add(value) && !kept.contains(value)) {
        open.addAll(value.args());
      }
    }
    return found;
  }
}
