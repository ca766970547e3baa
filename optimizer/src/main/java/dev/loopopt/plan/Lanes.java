package dev.loopopt.plan;

import dev.loopopt.analysis.Compaction;
import dev.loopopt.analysis.Dependences;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import dev.loopopt.transform.Cap;
import dev.loopopt.transform.Carry;
import dev.loopopt.transform.Entry;
import dev.loopopt.transform.ExactQuotients;
import dev.loopopt.transform.Flatten;
import dev.loopopt.transform.FoldChoices;
import dev.loopopt.transform.Loops;
import dev.loopopt.transform.Periods;
import dev.loopopt.transform.ScalarReplace;
import dev.loopopt.transform.Unmask;
import dev.loopopt.vector.Alignment;
import dev.loopopt.vector.Flags;
import dev.loopopt.vector.Staging;
import dev.loopopt.vector.Target;
import dev.loopopt.vector.Vectorizer;
import java.util.function.Function;

/** The schedule that runs a loop's iterations in vector lanes, in machine code. */
final class Lanes {
  private static final int MAX_UNROLL = 4;

  /** Past this many accesses an unrolled body only costs registers and compile time. */
  private static final int MAX_UNROLLED_ACCESSES = 16;

  /** A shorter filter does not repay borrowing a buffer. */
  private static final int MIN_STAGED_TRIPS = 200;

  private final Target target;
  private final Entry entry;
  private final NativeCalls calls;
  private final boolean relaxedFp;

  Lanes(Target target, Entry entry, NativeCalls calls, boolean relaxedFp) {
    this.target = target;
    this.entry = entry;
    this.calls = calls;
    this.relaxedFp = relaxedFp;
  }

  /**
   * The iterations that one pass of the loop covers when {@code jam} copies of it share vectors.
   */
  int tileWidth(Loop loop, int jam) {
    int bytes = 1;
    for (Stmt.Access access : Walk.all(loop, Stmt.Access.class)) {
      bytes = Math.max(bytes, access.type().lane().bytes());
    }
    return target.vectorBytes() / Math.max(bytes, 4) * unrollFor(jam);
  }

  Body vectorize(Loop loop, Place place) {
    double trips = place.trips(loop);
    return Cap.isNeeded(loop)
        ? Cap.run(loop, place.scope(), (tile, scope) -> vectorize(tile, scope, trips))
        : vectorize(loop, place.scope(), trips);
  }

  private Body vectorize(Loop loop, Scope scope, double trips) {
    Body scalar =
        FoldChoices.run(ScalarReplace.run(Unmask.run(Body.of(loop), scope, entry), scope));
    Body prepared =
        Loops.insideOut(
            Loops.each(scalar, scope, Carry::run),
            scope,
            (each, at) -> each.isCounted() ? Vectorizer.prepare(each) : Body.of(each));
    prepared = Loops.each(prepared, scope, (each, at) -> Flags.narrow(each, entry));
    return Loops.each(prepared, scope, (each, at) -> call(each, at, trips));
  }

  private Body call(Loop counted, Scope scope, double trips) {
    Loop source = ExactQuotients.run(Periods.run(counted, entry), scope);
    Dependences dependences =
        new Dependences(Compaction.withoutTrailingStores(source, scope), scope);

    Loop loop = Flatten.run(source, entry);
    Vectorizer.Request single = new Vectorizer.Request(target, 1, relaxedFp, entry);
    Staging staging = trips < MIN_STAGED_TRIPS ? null : Staging.of(loop, scope, single, entry);
    int lanes = staging == null ? Vectorizer.lanes(loop, single) : staging.lanes();
    int unroll = unroll(loop, trips / lanes);
    Dependences.Dependence broken;
    while ((broken = dependences.againstLockstep(lanes * unroll).orElse(null)) != null) {
      if (unroll == 1) {
        throw broken.asRefusal();
      }
      unroll = 1;
    }
    Vectorizer.Request request = new Vectorizer.Request(target, unroll, relaxedFp, entry);
    Function<Loop, Body> lower = part -> Vectorizer.vectorize(part, request);
    if (staging != null) {
      return calls.chunked(loop, lanes * unroll, scope, part -> staging.vectorize(part, request));
    }
    // A regrouped sum must not depend on where the collector has put an array.
    boolean aligns =
        !(relaxedFp && !loop.carried().isEmpty())
            && Alignment.pays(loop, lanes, trips)
            && calls.accepts(Body.of(loop));
    return calls.chunked(
        loop, lanes * unroll, scope, aligns ? part -> Alignment.run(part, lanes, lower) : lower);
  }

  private int unroll(Loop loop, double vectors) {
    int unroll;
    if (Loops.isInnermost(loop)) {
      int accesses = Walk.all(loop, Stmt.Access.class).size();
      unroll = Math.min(MAX_UNROLL, MAX_UNROLLED_ACCESSES / Math.max(1, accesses));
      unroll = (int) Math.min(unroll, vectors / 4);
    } else {
      int accumulators = 1;
      for (Loop inner : Walk.all(loop.body(), Loop.class)) {
        accumulators = Math.max(accumulators, inner.carried().size());
      }
      unroll = (int) Math.min(unrollFor(accumulators), Math.ceil(vectors * 1.5));
    }
    return Integer.highestOneBit(Math.max(1, unroll));
  }

  /** Half of the registers are left for operands. */
  private int unrollFor(int accumulators) {
    int fitting = target.vectorRegisters() / 2 / accumulators;
    return Integer.highestOneBit(Math.max(1, Math.min(MAX_UNROLL, fitting)));
  }
}
