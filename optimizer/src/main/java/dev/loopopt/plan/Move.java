package dev.loopopt.plan;

import dev.loopopt.options.Pass;
import java.util.EnumSet;
import java.util.Set;

/** The rewrites that the scheduler tries on a loop, in this order. {@link Moves} makes them. */
enum Move {
  /** Finishes one packed tile of the inner loop at a time. */
  PANELS,
  /** Keeps the elements that an innermost loop revisits in registers. */
  REGISTERS,
  /** Runs the iterations in vector lanes. */
  VECTORIZE,
  /** Runs the ends of the body that cannot be vectorized as scalar loops. */
  SPLIT_OFF_ENDS,
  /** Isolates the iteration that writes what all others read. */
  SPLIT_AT_CONFLICT,
  /** Packs the columns that a tile of iterations reads repeatedly. */
  PACK,
  /** Makes the loop innermost. */
  INTERCHANGE,

  JAM,
  /** Jams twice as many iterations, where scalar sums still wait for each other. */
  WIDE_JAM,
  /** Jams iterations as a wavefront. */
  SKEW,
  DISTRIBUTE,
  /** Runs the loop in the same native call as its inner loops. */
  MERGE_CALLS;

  /** The passes that the move applies. */
  Set<Pass> passes() {
    return switch (this) {
      case REGISTERS -> Set.of(Pass.SCALAR_REPLACE);
      case VECTORIZE, MERGE_CALLS -> Set.of(Pass.VECTORIZE);
      case SPLIT_OFF_ENDS, DISTRIBUTE -> Set.of(Pass.DISTRIBUTE);
      case SPLIT_AT_CONFLICT -> Set.of(Pass.SPLIT);
      case PACK, PANELS -> Set.of(Pass.TILE, Pass.PACK);
      case INTERCHANGE -> Set.of(Pass.INTERCHANGE);
      case JAM, WIDE_JAM -> Set.of(Pass.JAM);
      case SKEW -> Set.of(Pass.SKEW, Pass.JAM);
    };
  }

  /** The moves worth trying on the result. None includes the move itself, so the search ends. */
  Set<Move> next() {
    return switch (this) {
      case REGISTERS, VECTORIZE, MERGE_CALLS -> EnumSet.noneOf(Move.class);

      case SPLIT_OFF_ENDS, SPLIT_AT_CONFLICT, SKEW, WIDE_JAM -> EnumSet.of(REGISTERS, VECTORIZE);
      case PACK, JAM -> EnumSet.of(REGISTERS, VECTORIZE, SPLIT_OFF_ENDS);
      case PANELS -> EnumSet.of(REGISTERS, VECTORIZE, SPLIT_OFF_ENDS, JAM);
      case INTERCHANGE -> EnumSet.of(REGISTERS, VECTORIZE, PANELS, JAM, MERGE_CALLS);
      case DISTRIBUTE -> EnumSet.complementOf(EnumSet.of(DISTRIBUTE));
    };
  }
}
