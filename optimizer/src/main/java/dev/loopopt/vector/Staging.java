package dev.loopopt.vector;

import dev.loopopt.analysis.Compaction;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reductions;
import dev.loopopt.analysis.Reductions.Reduction;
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
import dev.loopopt.remark.Declined;
import dev.loopopt.transform.Entry;
import dev.loopopt.transform.Loops;
import dev.loopopt.transform.Ranges;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Filters through a buffer, for targets whose masked stores are slow or missing. Whole vectors may
 * be stored there, past the selected elements, and those are then copied to their array.
 *
 * <pre>
 * if (c) out[n++] = x;      for each tile { m = 0;  for (...) { buffer[m] = x;  if (c) m++; }
 *                                           for (k &lt; m) out[n++] = buffer[k]; }
 * </pre>
 */
public final class Staging {
  private static final int TILE = 4096;

  /** The position of the count among the carried values. */
  private final int count;

  /** The buffer of each array that the loop filters into. */
  private final Map<Expr, Expr> buffers = new LinkedHashMap<>();

  private int lanes;

  private Staging(int count) {
    this.count = count;
  }

  /** Null unless the flat loop is a filter that gains from this. */
  public static @Nullable Staging of(
      Loop loop, Scope scope, Vectorizer.Request request, Entry entry) {
    Target target = request.target();
    for (Var carried : Loops.isInnermost(loop) ? loop.carried() : List.<Var>of()) {
      Staging staging = new Staging(loop.carried().indexOf(carried));
      List<Stmt.Store> stores = new ArrayList<>(Walk.all(loop, Stmt.Store.class));
      stores.removeIf(store -> !store.index().uses(carried));
      if (!stores.isEmpty()
          && staging.isCursor(loop)
          && stores.stream()
              .allMatch(store -> isSlow(store, target) && canWait(store, loop, scope))) {
        for (Stmt.Store store : stores) {
          Polynomial length = Polynomial.of(TILE + target.vectorBytes());
          staging.buffers.put(store.array(), entry.scratch(store.type().lane(), length));
        }
        return staging.measured(loop, request);
      }
    }
    return null;
  }

  private @Nullable Staging measured(Loop loop, Vectorizer.Request request) {
    try {
      lanes = Vectorizer.lanes(buffered(loop), request, Set.copyOf(buffers.values()));
      return this;
    } catch (Declined needsScalarCode) {
      return null;
    }
  }

  private boolean isCursor(Loop loop) {
    Var carried = loop.carried().get(count);
    Reduction reduction = Reductions.of(loop, carried, false).orElse(null);
    return reduction != null
        && !reduction.isScaled()
        && Cursor.of(loop, reduction) != null
        && !Exits.followStores(loop)
        && Walk.all(loop, Stmt.Break.class).stream()
            .allMatch(exit -> exit.values().get(count).equals(carried));
  }

  private static boolean isSlow(Stmt.Store store, Target target) {
    Prim element = store.type().lane();
    Var value = new Var(new Type.Vector(element, target.vectorBytes() / element.bytes()), "v");
    Type mask = value.type().withLane(Prim.BOOL);
    Stmt.Store plain = new Stmt.Store(store.array(), store.index(), value, new Const(mask, 1), 0);
    Stmt.Store masked = new Stmt.Store(store.array(), store.index(), value, new Var(mask, "m"), 0);
    return !Vectors.isFull(store.when())
        && target.supports(plain)
        && (!target.supports(masked) || target.cycles(masked) > 2 * target.cycles(plain));
  }

  /** Whether no other access of the loop can tell that the store is delayed. */
  private static boolean canWait(Stmt.Store store, Loop loop, Scope scope) {

    boolean alone =
        Walk.all(loop, Stmt.Access.class).stream()
                .filter(access -> Reference.mayBeSame(access.array(), store.array()))
                .count()
            == 1;
    return alone
        || !Compaction.withoutTrailingStores(loop, scope).body().statements().contains(store);
  }

  /** As {@link Vectorizer#lanes}. */
  public int lanes() {
    return lanes;
  }

  /** As {@link Vectorizer#vectorize}, for the loop or a part of its range. */
  public Body vectorize(Loop loop, Vectorizer.Request request) {
    return Ranges.tile(loop, TILE, tile -> filterAndCopy(tile, request));
  }

  private Body filterAndCopy(Loop tile, Vectorizer.Request request) {
    Builder out = new Builder();
    List<Expr> results =
        out.addAll(Vectorizer.vectorize(buffered(tile), request, Set.copyOf(buffers.values())));
    Expr first = tile.inits().get(count);
    for (Stmt.Store store : Walk.all(tile, Stmt.Store.class)) {
      Expr buffer = buffers.get(store.array());
      if (buffer != null) {
        Expr start = Cloner.substitute(store.index(), tile.carried().get(count), first);
        Builder copy = new Builder();
        copy.forEach(
            Const.of(0),
            Exprs.sub(results.get(count), first),
            (body, k) -> body.store(store.array(), Exprs.add(start, k), body.load(buffer, k)));
        Loop loop = (Loop) copy.build().statements().get(0);
        out.addAll(Vectorizer.vectorize(loop, new Vectorizer.Request(request.target(), 1, false)));
      }
    }
    return out.build(results);
  }

  private Loop buffered(Loop loop) {
    Expr place = Exprs.sub(loop.carried().get(count), loop.inits().get(count));
    Builder body = new Builder();
    for (Stmt statement : loop.body().statements()) {
      if (statement instanceof Stmt.Store store && buffers.containsKey(store.array())) {
        body.store(Objects.requireNonNull(buffers.get(store.array())), place, store.value());
      } else {
        body.add(statement);
      }
    }
    return loop.with(body.build(loop.body().yields()));
  }
}
