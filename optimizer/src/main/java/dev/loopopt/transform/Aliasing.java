package dev.loopopt.transform;

/** What a pass may assume about two array references of one type. */
public enum Aliasing {
  /** They may be the same array, as in lifted code. */
  ANY,
  /**
   * Guards have run. Different variables, and rows of different variables, are different arrays.
   * Rows of one variable are the same array exactly when their indices are equal. This covers a
   * body's free variables and the fields that it reads outside loops, not references that it
   * computes or carries.
   */
  DISTINCT
}
