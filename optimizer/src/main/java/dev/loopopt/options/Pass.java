package dev.loopopt.options;

import java.util.Locale;

/** The transformations that {@code passes=+name:-name} can force or disable. */
public enum Pass {
  // Order-preserving.
  HOIST,
  UNSWITCH,
  UNROLL,
  COUNT_DOWN,
  SCALAR_REPLACE,
  SPLIT,
  PEEL,
  FULL_UNROLL,
  NORMALIZE,
  INVERT,
  ROTATE,
  COALESCE,
  EVALUATE,
  CLOSED_FORM,
  ELIMINATE_INDUCTIONS,
  STRENGTH_REDUCE,
  SCALE_INDEX,
  TAIL_RECURSION,
  BRANCH_FREE,
  INTRINSICS,
  DIVIDE_BY_MULTIPLYING,

  // Reordering.
  FUSE,
  SPLIT_ACCUMULATORS,
  LOAD_AHEAD,
  DISTRIBUTE,
  INTERCHANGE,
  JAM,
  TILE,
  PACK,
  SKEW,
  VECTORIZE,
  PREFETCH,
  PARALLELIZE;

  /** The name that users type. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
