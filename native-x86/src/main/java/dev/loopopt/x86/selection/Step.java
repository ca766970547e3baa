package dev.loopopt.x86.selection;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement whose expressions have become nodes. */
sealed interface Step {
  /** Steps in order, and the values that they hand to the step around them. */
  record Sequence(List<Step> steps, List<Node> yields) {}

  record Access(Node node) implements Step {}

  /** {@code bias} is the share of runs in which the condition holds. */
  record Branch(
      List<Node> results, Condition condition, Sequence then, Sequence otherwise, float bias)
      implements Step {}

  /** Leaves the nearest loop with these results. */
  record Exit(Condition condition, List<Node> values) implements Step {}

  /**
   * A loop. Its variables are those that have results, and then the counters.
   *
   * @param test on the variables: whether to run an iteration; absent if only exits end the loop
   * @param trips the expected iterations, which weigh what is inside
   */
  record Repeat(
      List<Node> results,
      List<Node> variables,
      List<Node> inits,
      @Nullable Condition test,
      Sequence body,
      boolean innermost,
      float trips)
      implements Step {}
}
