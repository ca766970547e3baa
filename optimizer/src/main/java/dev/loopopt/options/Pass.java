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

  // Reordering.
  DISTRIBUTE,
  INTERCHANGE,
  JAM,
  TILE,
  PACK,
  SKEW,
  VECTORIZE;

  /** The name that users type. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
