package dev.loopopt.analysis;

import dev.loopopt.ir.Expr;
import java.util.OptionalLong;

/** What is known, and what a guard can establish, before a kernel's loop starts. */
public interface Facts {
  /** Whether the value can be computed before the loop. */
  boolean isInvariant(Expr value);

  /** The bits that an invariant primitive had when the site was seen; empty at build time. */
  OptionalLong observed(Expr invariant);

  /**
   * Adds a guard, unless the condition varies or was seen to be false.
   *
   * @param purpose what the guard ensures, for reports
   * @return whether the condition may be relied on
   */
  boolean assume(Expr condition, String purpose);

  /** As {@link #assume}, for a condition that is a poor guess unless it was seen to hold. */
  default boolean assumeIfSeen(Expr condition, String purpose) {
    return isInvariant(condition) && observed(condition).isPresent() && assume(condition, purpose);
  }
}
