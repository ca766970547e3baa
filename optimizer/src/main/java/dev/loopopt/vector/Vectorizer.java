package dev.loopopt.vector;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Loop;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;

/** Runs consecutive iterations of a counted loop in the lanes of vectors. */
public final class Vectorizer {
  /**
   * How to vectorize.
   *
   * @param unroll the vectors per iteration: 1, 2 or 4
   */
  public record Request(Target target, int unroll, boolean relaxedFp) {}

  private Vectorizer() {}

  /** Turns recurrences through memory into carried values. The last statement is the loop. */
  public static Body prepare(Loop loop) {
    return Body.of(loop);
  }

  /** The lanes per vector that {@link #vectorize} uses at most. */
  public static int lanes(Loop loop, Target target) {
    return target.vectorBytes();
  }

  /** Code with the loop's meaning that yields its results. */
  public static Body vectorize(Loop loop, Request request) {
    throw new Declined(Cause.NOT_VECTORIZABLE, "the loop", loop.line());
  }
}
