package dev.loopopt.x86.machine;

/** Where a value lives. */
public enum Bank {
  GENERAL,
  /** Also holds floating-point scalars, and masks on AVX2. */
  VECTOR,
  MASK,
  /** The flags are never allocated: their writer stands just before their reader. */
  FLAGS
}
