package dev.loopopt.plan;

import dev.loopopt.options.Pass;
import java.util.EnumSet;
import java.util.Set;

/** The rewrites that the scheduler tries on a loop, in this order. {@link Moves} makes them. */
enum Move {
  /** Reads past a buffer that each iteration fills, and lets the copy run apart. */
  BYPASS_BUFFER,
  /** Finishes one packed tile of the inner loop at a time. */
  PANELS,
  /** As {@link #PANELS}, in the shape that HotSpot vectorizes. */
  JIT_PANELS,
  /** Keeps the elements that an innermost loop revisits in registers. */
  REGISTERS,
  /** Runs the iterations in vector lanes. */
  VECTORIZE,
  /** Cuts an innermost loop where a quotient of its index changes. */
  BLOCKS,
  /** Drops the test for a first find from all but the first iterations. */
  SETTLE,
  /** Gives an innermost loop the size and the one index that HotSpot vectorizes. */
  ALIGN,
  /** Isolates the iteration whose index equals an outer one, and so removes a branch. */
  SPLIT_AT_DIAGONAL,
  /** Runs the ends of the body that cannot be vectorized as scalar loops. */
  SPLIT_OFF_ENDS,
  /** Isolates the iteration that writes what all others read. */
  SPLIT_AT_CONFLICT,
  /** Packs the columns that a tile of iterations reads repeatedly. */
  PACK,
  /** As {@link #PACK}, in the shape that HotSpot vectorizes. */
  JIT_PACK,
  /** Makes the loop innermost. */
  INTERCHANGE,
  /** Lets a few iterations share their inner loops. */
  JAM,
  /** Jams inner loops that their data end. */
  ABREAST,
  /** Jams twice as many iterations, where scalar sums still wait for each other. */
  WIDE_JAM,
  /** Jams iterations as a wavefront. */
  SKEW,
  /** Splits the body into consecutive loops. */
  DISTRIBUTE,
  /** Runs a leading nest that only reads apart from the inner loops that use its results. */
  SPLIT_AFTER_SEARCH,
  /** Runs the loop in the same native call as its inner loops. */
  MERGE_CALLS;

  /** The passes that the move applies. */
  Set<Pass> passes() {
    return switch (this) {
      case REGISTERS -> Set.of(Pass.SCALAR_REPLACE);
      case VECTORIZE, MERGE_CALLS -> Set.of(Pass.VECTORIZE);
      case SPLIT_OFF_ENDS, SPLIT_AFTER_SEARCH, DISTRIBUTE, BYPASS_BUFFER -> Set.of(Pass.DISTRIBUTE);
      case SPLIT_AT_CONFLICT, SPLIT_AT_DIAGONAL -> Set.of(Pass.SPLIT);
      case ALIGN -> Set.of(Pass.PACK);
      case SETTLE -> Set.of(Pass.PEEL);
      case BLOCKS -> Set.of(Pass.TILE);
      case PACK, PANELS, JIT_PACK, JIT_PANELS -> Set.of(Pass.TILE, Pass.PACK);
      case INTERCHANGE -> Set.of(Pass.INTERCHANGE);
      case JAM, WIDE_JAM, ABREAST -> Set.of(Pass.JAM);
      case SKEW -> Set.of(Pass.SKEW, Pass.JAM);
    };
  }

  /** Whether the result holds the loop's body several times over. */
  boolean multipliesCode() {
    return passes().contains(Pass.JAM) || passes().contains(Pass.TILE);
  }

  /** The moves worth trying on the result. None includes the move itself, so the search ends. */
  Set<Move> next() {
    return switch (this) {
      case REGISTERS, VECTORIZE, ALIGN, ABREAST, MERGE_CALLS -> EnumSet.noneOf(Move.class);
      case SPLIT_OFF_ENDS, SPLIT_AT_CONFLICT, SPLIT_AT_DIAGONAL, SKEW, WIDE_JAM ->
          EnumSet.of(REGISTERS, VECTORIZE, ALIGN);
      case BLOCKS -> EnumSet.of(VECTORIZE, MERGE_CALLS);
      case SETTLE -> EnumSet.of(VECTORIZE);
      case PACK, JAM -> EnumSet.of(REGISTERS, VECTORIZE, ALIGN, SPLIT_OFF_ENDS);
      case PANELS -> EnumSet.of(REGISTERS, VECTORIZE, SPLIT_OFF_ENDS, JAM);
      case JIT_PANELS, JIT_PACK -> EnumSet.of(REGISTERS, ALIGN, INTERCHANGE, JAM);
      case INTERCHANGE ->
          EnumSet.of(
              REGISTERS, VECTORIZE, ALIGN, SPLIT_AT_DIAGONAL, PANELS, JIT_PANELS, JAM, MERGE_CALLS);
      case DISTRIBUTE, BYPASS_BUFFER, SPLIT_AFTER_SEARCH ->
          EnumSet.complementOf(EnumSet.of(DISTRIBUTE, BYPASS_BUFFER, SPLIT_AFTER_SEARCH));
    };
  }
}
