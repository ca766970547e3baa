package dev.loopopt.vector;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Stmt;

/** What a machine-code back end can do. The vectorizer and the planner know no processor. */
public interface Target {
  /** A name for reports, such as {@code AVX-512}. */
  String name();

  /** The width of the widest vector. Any narrower power of two from two lanes up works too. */
  int vectorBytes();

  int vectorRegisters();

  /** Whether the operation, with these types and constant operands, compiles exactly. */
  boolean supports(Apply operation);

  /** Whether the access compiles: contiguous or by a vector of indices, masked or not. */
  boolean supports(Stmt.Access access);

  /** The cycles that a supported operation adds to a loop that is limited by throughput. */
  double cycles(Apply operation);

  /** As {@link #cycles(Apply)}, for an access that hits the first-level cache. */
  double cycles(Stmt.Access access);
}
