package dev.loopopt.vector;

import dev.loopopt.ir.Body;

/** A way to fill the body of a vector loop. */
interface Strategy {
  Divergence divergence();

  /** No lane can be narrower. */
  int leastBits();

  /** The vectors per iteration to use when this many are asked for. */
  int unroll(int wanted, int lanes);

  /** The statements of one iteration. The stage receives the updates and results. */
  Body iteration(Stage stage);
}
