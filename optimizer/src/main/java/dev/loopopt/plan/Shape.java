package dev.loopopt.plan;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reductions;
import dev.loopopt.analysis.Reference;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.transform.Cap;
import dev.loopopt.transform.Loops;
import dev.loopopt.transform.Pack;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Cheap questions about how a counted loop walks memory, which prune the scheduler's search. */
final class Shape {
  private static final int MAX_GROUP_STRIDE = 4;
  private static final int MAX_JAMMED_ACCESSES = 12;

  private final Loop loop;
  private final Var index;
  private final Place place;
  private final List<Reference> references;

  /** Those inside inner loops. */
  private final List<Reference> nested = new ArrayList<>();

  Shape(Loop loop, Place place) {
    this.loop = loop;
    this.index = loop.index();
    this.place = place;
    this.references = Reference.in(loop, place.scope());
    for (Reference reference : references) {
      if (!reference.loops().isEmpty()) {
        nested.add(reference);
      }
    }
  }

  /** The number of loops on the longest path, this one included. */
  int depth() {
    return depth(loop);
  }

  static int depth(Loop loop) {
    int deepest = 0;
    for (Loop inner : Walk.all(loop.body(), Loop.class)) {
      deepest = Math.max(deepest, depth(inner));
    }
    return deepest + 1;
  }

  /** Whether every access of an innermost loop moves by a constant. */
  static boolean hasConstantStrides(Body body) {
    for (Loop loop : Walk.all(body, Loop.class)) {
      for (Stmt.Access access :
          Loops.isInnermost(loop) ? Walk.all(loop, Stmt.Access.class) : List.<Stmt.Access>of()) {
        if (Polynomial.of(access.index())
            .stride(loop.index())
            .filter(Polynomial::isConstant)
            .isEmpty()) {
          return false;
        }
      }
    }
    return true;
  }

  int writingStatements() {
    return (int) loop.body().statements().stream().filter(Walk::writes).count();
  }

  /** Whether the inner loops would load and store whole vectors, and write the same rows. */
  boolean suitsLanes() {
    Set<Var> local = Walk.defined(loop);
    for (Reference reference : nested) {
      boolean changesRow = reference.access().array().usesAny(local);
      boolean cannotBeCopied =
          changesRow
              && references.stream().anyMatch(w -> w.writes() && w.base().equals(reference.base()));
      if (!(isDense(reference) || isReadOnce(reference))
          || cannotBeCopied
          || (reference.writes() && !reference.uses(index))) {
        return false;
      }
    }
    return true;
  }

  /** Whether a load could leave its inner loops, so that gathering it would cost little. */
  private boolean isReadOnce(Reference reference) {
    Set<Var> inner = Walk.defined(reference.loops().get(0));
    return !reference.access().array().usesAny(inner)
        && !reference.index().usesAny(inner)
        && references.stream().noneMatch(w -> w.writes() && w.base().equals(reference.base()));
  }

  /** Where to cut off the statements around the inner loops that only scalar code can run. */
  List<Integer> scalarEnds() {
    List<Stmt> statements = loop.body().statements();
    List<Integer> loops = new ArrayList<>();
    for (int position = 0; position < statements.size(); position++) {
      if (!Walk.all(statements.get(position), Loop.class).isEmpty()) {
        loops.add(position);
      }
    }
    List<Integer> cuts = new ArrayList<>();
    if (!loops.isEmpty() && isScalar(statements.subList(0, loops.get(0)), List.of())) {
      cuts.add(loops.get(0));
    }
    int end = loops.isEmpty() ? 0 : loops.get(loops.size() - 1) + 1;
    // Lanes can count, and a search's flags have no scratch array that machine code could take.
    boolean searches = Walk.has(loop.body(), Stmt.Break.class);
    boolean carries =
        loop.carried().stream()
            .anyMatch(carried -> !searches || Reductions.of(loop, carried, false).isEmpty());
    boolean hasEnd = end > 0 && (end < statements.size() || carries);
    if (hasEnd
        && !Cap.isNeeded(loop)
        && (carries
            || isScalar(statements.subList(end, statements.size()), loop.body().yields()))) {
      cuts.add(end);
    }
    return cuts;
  }

  /**
   * Where a nest ends that comes before any store, if an inner loop that stores follows; else 0.
   */
  int endOfLeadingNest() {
    List<Stmt> statements = loop.body().statements();
    int end = 0;
    boolean written = false;
    for (int position = 0; position < statements.size(); position++) {
      Stmt statement = statements.get(position);
      written |= Walk.writes(statement);
      if (statement instanceof Loop inner && Walk.writes(inner)) {
        return end;
      }
      end = !written && statement instanceof Loop inner && depth(inner) > 1 ? position + 1 : end;
    }
    return 0;
  }

  private boolean isScalar(List<Stmt> statements, List<Expr> yields) {
    Body part = new Body(statements, yields);
    for (Stmt.Access access : Walk.all(part, Stmt.Access.class)) {
      if (references.stream().anyMatch(r -> r.access().equals(access) && !isDense(r))) {
        return true;
      }
    }
    for (Expr value : Walk.expressions(Walk.roots(part))) {
      if (value instanceof Apply apply && apply.op().form() == Op.Form.LIBRARY) {
        return true;
      }
    }
    return false;
  }

  private boolean isDense(Reference reference) {
    Polynomial stride = reference.index().coefficient(index);
    return !reference.access().array().uses(index)
        && stride.isConstant()
        && Math.abs(stride.constant()) <= MAX_GROUP_STRIDE;
  }

  boolean hasContiguousAccess() {
    return nested.stream().anyMatch(reference -> reference.isContiguousIn(index));
  }

  /** Whether an invariant index is read in an array that the loop writes. */
  boolean writesWhatAllRead() {
    for (Reference read : references) {
      if (!read.uses(index)
          && references.stream()
              .anyMatch(w -> w.writes() && w.uses(index) && w.base().equals(read.base()))) {
        return true;
      }
    }
    return false;
  }

  /** Whether packing a tile of this loop would make all of its inner loops' accesses dense. */
  boolean repeatsColumns() {
    boolean any = false;
    for (Reference reference : nested) {
      boolean packs = Pack.isWorthwhile(reference, loop, index);
      if (!packs && !isDense(reference)) {
        return false;
      }
      any |= packs;
    }
    return any;
  }

  /** Whether the innermost loops' accesses would be no more scattered, and gain something. */
  boolean isBetterInnermost() {
    int scattered = 0;
    int scatteredNow = 0;
    for (Reference reference : nested) {
      Loop innermost = reference.loops().get(reference.loops().size() - 1);
      scattered += reference.uses(index) && !reference.isContiguousIn(index) ? 1 : 0;
      scatteredNow +=
          innermost.isCounted()
                  && reference.uses(innermost.index())
                  && !reference.isContiguousIn(innermost.index())
              ? 1
              : 0;
    }
    boolean waits = hasInnerRecurrence() || hasShortInnerLoop();
    return scattered < scatteredNow
        || (scattered == 0 && waits && hasContiguousAccess())
        || (depth() >= 3 && revisitsAllStores());
  }

  /** Whether every store is inside an inner loop, at an address that this loop does not move. */
  boolean revisitsAllStores() {
    boolean any = false;
    for (Reference reference : references) {
      if (reference.writes() && (reference.uses(index) || reference.loops().isEmpty())) {
        return false;
      }
      any |=
          reference.writes()
              && reference.isContiguousIn(
                  reference.loops().get(reference.loops().size() - 1).index());
    }
    return any;
  }

  /** Whether every iteration reads the same two-dimensional block. */
  boolean repeatsAcrossIterations() {
    for (Reference reference : nested) {
      if (!reference.writes() && !reference.uses(index) && reference.loops().size() >= 2) {
        return true;
      }
    }
    return false;
  }

  /** As {@link #repeatsAcrossIterations}, for a block whose rows HotSpot cannot walk as vectors. */
  boolean repeatsScatteredBlock() {
    for (Reference reference : nested) {
      if (!reference.writes()
          && !reference.uses(index)
          && reference.loops().stream()
                  .filter(inner -> inner.isCounted() && reference.uses(inner.index()))
                  .count()
              >= 2
          && !isPlainRowWalk(reference)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a block is read by the very index of a store, so that interchange alone aligns it. */
  private boolean isPlainRowWalk(Reference read) {
    return references.stream()
        .anyMatch(other -> other.writes() && other.index().equals(read.index()));
  }

  /** Whether jammed iterations would share operands, or overlap their chains of dependences. */
  boolean gainsFromJam(boolean withLanes) {
    if (depth() == 3 && sweepsOneBlock()) {
      return true;
    }
    if (depth() > (withLanes ? 3 : 2) || nested.size() > MAX_JAMMED_ACCESSES) {
      return false;
    }
    if (depth() == 3 && !innerLoopSuitsLanes()) {
      return false;
    }
    boolean shares = false;
    for (Reference reference : nested) {
      shares |= !reference.uses(index) && reference.loops().size() == depth() - 1;
    }
    return shares || sharesLines() || (depth() == 2 && hasInnerRecurrence());
  }

  /** Whether each iteration updates the same rows, so that a group would pass over them once. */
  private boolean sweepsOneBlock() {
    List<Reference> stores = new ArrayList<>(nested);
    stores.removeIf(reference -> !reference.writes() || reference.loops().size() < 2);
    return stores.size() == 1
        && nested.size() <= MAX_JAMMED_ACCESSES
        && stores.get(0).loops().stream()
            .allMatch(inner -> inner.isCounted() && stores.get(0).uses(inner.index()))
        && !stores.get(0).uses(index)
        && stores.get(0).isContiguousIn(stores.get(0).loops().get(1).index());
  }

  private boolean innerLoopSuitsLanes() {
    Place inside = place.inside(loop);
    for (Stmt statement : loop.body().statements()) {
      if (statement instanceof Loop inner
          && inner.isCounted()
          && !Loops.isInnermost(inner)
          && new Shape(inner, inside).suitsLanes()) {
        return true;
      }
    }
    return false;
  }

  /** Whether the inner loop walks down a column, whose lines the next iteration needs again. */
  boolean sharesLines() {
    for (Reference reference : depth() == 2 ? nested : List.<Reference>of()) {
      Loop inner = reference.loops().get(0);
      if (reference.isContiguousIn(index)
          && inner.isCounted()
          && reference.uses(inner.index())
          && !reference.isContiguousIn(inner.index())) {
        return true;
      }
    }
    return false;
  }

  /** Whether the inner loop only sums a few loads. */
  boolean waitsOnLightSums() {
    return depth() == 2 && nested.size() <= 2 && nested.stream().noneMatch(Reference::writes);
  }

  boolean hasInnerRecurrence() {
    for (Loop inner : Walk.all(loop.body(), Loop.class)) {
      if (Loops.isInnermost(inner) && Recurrences.latency(inner) > 1) {
        return true;
      }
    }
    return false;
  }

  private boolean hasShortInnerLoop() {
    Place inside = place.inside(loop);
    for (Stmt statement : loop.body().statements()) {
      if (statement instanceof Loop inner
          && inside.trips(inner) * 4 < Math.min(64, place.trips(loop))) {
        return true;
      }
    }
    return false;
  }

  boolean changesRows() {
    Set<Var> local = Walk.defined(loop);
    return references.stream().anyMatch(reference -> reference.access().array().usesAny(local));
  }
}
