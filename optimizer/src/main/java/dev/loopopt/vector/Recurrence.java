package dev.loopopt.vector;

import dev.loopopt.analysis.Reductions;
import dev.loopopt.analysis.Reductions.Reduction;
import dev.loopopt.analysis.Update;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A way to compute some carried values of the vectorized loop a vector at a time. */
interface Recurrence {
  /** Makes the values available to the body, if it reads them. */
  default void enter(Stage stage) {}

  /** Adds the updates, after the body, and gives the stage the values' results. */
  void leave(Stage stage);

  /** The recurrences that cover all the carried values of a loop. */
  static List<Recurrence> classify(Source source, boolean relaxedFp) {
    Loop loop = source.loop();
    List<Recurrence> found = new ArrayList<>(source.checksums());
    Set<Var> covered = new HashSet<>();
    for (ModularSum checksum : source.checksums()) {
      covered.add(checksum.carried());
    }
    for (Var carried : loop.carried()) {
      Extremum extremum = covered.contains(carried) ? null : Extremum.keyedBy(loop, carried);
      if (extremum != null) {
        found.add(extremum);
        covered.addAll(extremum.members());
      }
    }
    for (Var carried : loop.carried()) {
      SumOfSums pair = SumOfSums.endingIn(loop, carried);
      if (pair != null && Collections.disjoint(covered, pair.members())) {
        found.add(pair);
        covered.addAll(pair.members());
      }
    }
    for (OrderedSums sums : relaxedFp ? List.<OrderedSums>of() : OrderedSums.find(loop, covered)) {
      found.add(sums);
      covered.addAll(sums.members());
    }
    for (Var carried : loop.carried()) {
      if (!covered.contains(carried)) {
        found.add(single(loop, carried, relaxedFp));
      }
    }
    return found;
  }

  private static Recurrence single(Loop loop, Var carried, boolean relaxedFp) {
    Expr next = Reductions.next(loop, carried);
    boolean observed = Reductions.isObserved(loop, List.of(carried));
    if (!next.uses(carried)) {
      return IndexFunction.covers(loop, next)
          ? new IndexFunction(carried, next)
          : new Previous(carried, next);
    }
    if (carried.type() == Prim.BOOL && observed) {
      return new FlagScan(carried, next);
    }
    Reduction reduction = Reductions.of(loop, carried, relaxedFp).orElse(null);
    if (reduction != null && !observed) {
      return reduction.isScaled() ? new Hash(reduction) : new Fold(reduction);
    }
    if (reduction != null && !reduction.isScaled()) {
      Cursor cursor = Cursor.of(loop, reduction);
      return cursor != null ? cursor : new Scan(reduction);
    }
    Update update = observed ? null : Update.of(loop, carried);
    if (update != null && !update.condition().uses(carried)) {
      return IndexFunction.covers(loop, update.value())
          ? new LastMatch(update)
          : Extremum.latest(update);
    }
    ClampedScan clamped = ClampedScan.of(carried, next);
    if (clamped != null) {
      return clamped;
    }
    boolean ordered = carried.type() instanceof Prim type && type.isFloating();
    String what = ordered ? "the ordered floating-point updates of " : "the recurrence on ";
    throw new Declined(Cause.NOT_VECTORIZABLE, what + carried, loop.line());
  }
}
