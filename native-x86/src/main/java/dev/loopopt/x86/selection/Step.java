package dev.loopopt.x86.selection;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement whose expressions have become nodes. */
sealed interface Step {
  /** Steps in order, and the values that they hand to the step around them. */
  record Sequence(List<Step> steps, List<Node> yields) {}

  record Access(Node node) implements Step {}

  record Branch(List<Node> results, Condition condition, Sequence then, Sequence otherwise)
      implements Step {}

  /** Leaves the nearest loop with these results. */
  record Exit(Condition condition, List<Node> values) implements Step {}

  /**
   * A loop. Its variables are those that have results, and then the counters.
   *
   * @param test on the variables: whether to run an iteration; absent if only exits end the loop
   */
  record Repeat(
      List<Node> results,
      List<Node> variables,
      List<Node> inits,
      @Nullable Condition test,
      Sequence body,
      boolean innermost)
      implements Step {}
}
