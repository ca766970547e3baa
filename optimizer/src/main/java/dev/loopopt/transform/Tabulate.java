package dev.loopopt.transform;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reference;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Computes in front of a loop the calls of {@code Math} that each of its iterations would repeat.
 *
 * <pre>
 * for (t) for (j) for (i) f(t, log(a[i][j]));
 * for (j) for (i) table[j * n + i] = log(a[i][j]);  for (t) for (j) for (i) f(t, table[j * n + i]);
 * </pre>
 *
 * The loop must not write what the calls read, and a guard covers every element that is read.
 */
final class Tabulate {
  /** A table is filled whether or not branches would have reached its calls. */
  private static final int MIN_REPEATS = 4;

  private final Loop loop;
  private final Scope scope;
  private final Entry entry;
  private final Set<Var> local;

  /** The inner indices and loads that are the same in each iteration, with what they come from. */
  private final Map<Var, Set<Stmt>> sources = new HashMap<>();

  private final Builder fills = new Builder();
  private final Map<Expr, Expr> replacements = new HashMap<>();

  /** By the index of an inner loop, the reads from tables with which its body starts. */
  private final Map<Var, Builder> reads = new HashMap<>();

  private Tabulate(Loop loop, Scope scope, Entry entry) {
    this.loop = loop;
    this.scope = scope;
    this.entry = entry;
    this.local = Walk.defined(loop);
  }

  /** Returns the very same body if no call repeats, or there is nowhere to keep a table. */
  static Body run(Body body, Scope scope) {
    if (!(scope.facts() instanceof Entry entry) || calls(Walk.roots(body)).isEmpty()) {
      return body;
    }
    return LoopWalk.outerFirst(
        body,
        scope,
        (loop, at) -> repeats(loop, at) ? new Tabulate(loop, at, entry).apply() : null);
  }

  private static boolean repeats(Loop loop, Scope scope) {
    if (!loop.isCounted()) {
      return false;
    }
    Expr trips = Ranges.trips(loop.counted());
    return !scope.facts().isInvariant(trips)
        || scope.facts().observed(trips).orElse(MIN_REPEATS) >= MIN_REPEATS;
  }

  private static List<Expr> calls(List<Expr> roots) {
    return Walk.expressions(roots).stream()
        .filter(part -> part instanceof Apply apply && apply.op().form() == Op.Form.LIBRARY)
        .toList();
  }

  private @Nullable Body apply() {
    findSources();
    Set<Expr> seen = new HashSet<>();
    Walk.roots(loop.body()).forEach(root -> search(root, seen));
    if (replacements.isEmpty()) {
      return null;
    }
    Cloner reading =
        new Cloner() {
          @Override
          protected Expr rewrite(Apply source, List<Expr> args) {
            Expr value = replacements.get(source);
            return value == null ? super.rewrite(source, args) : expr(value);
          }
        };
    return fills.build(fills.add(reading.copy(loop.with(withReads(loop.body())))));
  }

  private void findSources() {
    Set<Expr> written = new HashSet<>();
    for (Stmt.Store store : Walk.all(loop, Stmt.Store.class)) {
      written.add(Reference.baseOf(store.array()));
    }
    for (Stmt statement : Walk.all(loop.body(), Stmt.class)) {
      if (statement instanceof Loop inner
          && Loops.isFull(inner)
          && !inner.counted().from().usesAny(local)
          && !inner.counted().to().usesAny(local)) {
        sources.put(inner.index(), Set.of(inner));
      } else if (statement instanceof Stmt.Load load
          && Const.is(load.when(), 1)
          && !written.contains(Reference.baseOf(load.array()))) {
        Set<Stmt> needed = sourcesOf(load.operands());
        if (needed != null) {
          needed.add(load);
          sources.put(load.result(), needed);
        }
      }
    }
  }

  /** Null if a value changes from one iteration to the next. */
  private @Nullable Set<Stmt> sourcesOf(List<Expr> values) {
    Set<Stmt> all = new HashSet<>();
    for (Expr value : values) {
      for (Var variable : value.vars()) {
        Set<Stmt> own = local.contains(variable) ? sources.get(variable) : Set.of();
        if (own == null) {
          return null;
        }
        all.addAll(own);
      }
    }
    return all;
  }

  /** Takes the largest values around the calls that need no more loads than the calls do. */
  private void search(Expr value, Set<Expr> seen) {
    if (!seen.add(value) || !value.usesAny(local)) {
      return;
    }
    Set<Stmt> needed = sourcesOf(List.of(value));
    if (needed == null
        || !(value.type() instanceof Prim type && type.isFloating())
        || calls(List.of(value)).stream().noneMatch(call -> needed.equals(sourcesOf(List.of(call))))
        || !tabulate(value, needed)) {
      value.args().forEach(arg -> search(arg, seen));
    }
  }

  private boolean tabulate(Expr value, Set<Stmt> needed) {
    List<Loop.Range> ranges = new ArrayList<>();
    Builder fill = new Builder();
    Scope at = scope;
    Polynomial size = Polynomial.of(1);
    Expr position = Const.of(0);
    for (Stmt statement : Walk.all(loop.body(), Stmt.class)) {
      if (statement instanceof Loop inner && needed.contains(inner)) {
        Loop.Range range = inner.counted();
        Polynomial span = Polynomial.of(range.to()).minus(Polynomial.of(range.from()));
        Polynomial most = Bounds.ensureUpper(span, scope);
        if (most == null || !entry.assume(Bounds.nonNegative(most), "inner loops run")) {
          return false;
        }
        size = size.times(most);
        Expr offset = Exprs.sub(range.index(), range.from());
        position = Ranges.tidy(Exprs.add(Exprs.mul(position, most.toExpr(Prim.INT)), offset));
        ranges.add(range);
        at = at.inside(range);
      } else if (statement instanceof Stmt.Load load && needed.contains(load)) {
        if (!entry.ensureInBounds(load.array(), load.index(), at)) {
          return false;
        }
        fill.add(load);
      }
    }
    if (ranges.isEmpty()) {
      replacements.put(value, new Cloner().inline(fill.build(List.of(value)), fills).get(0));
      return true;
    }
    Expr table = entry.scratch(value.type().lane(), size);
    fill.store(table, position, value);
    Body nest = fill.build();
    for (int depth = ranges.size() - 1; depth >= 0; depth--) {
      nest =
          Body.of(new Loop(List.of(), ranges.get(depth), List.of(), List.of(), nest, loop.line()));
    }
    new Cloner().inline(nest, fills);
    Builder start =
        reads.computeIfAbsent(ranges.get(ranges.size() - 1).index(), index -> new Builder());
    replacements.put(value, start.load(table, position));
    return true;
  }

  private Body withReads(Body body) {
    return Bodies.mapInner(
        body,
        (owner, inner) -> {
          Builder start =
              owner instanceof Loop each && each.isCounted() ? reads.get(each.index()) : null;
          return start == null ? withReads(inner) : start.build(start.addAll(withReads(inner)));
        });
  }
}
