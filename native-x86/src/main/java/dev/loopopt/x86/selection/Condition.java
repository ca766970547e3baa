package dev.loopopt.x86.selection;

import dev.loopopt.x86.machine.ConditionCode;

/** What a branch tests. */
sealed interface Condition {
  Condition negated();

  /** The flags that {@code writer} leaves. */
  record Flags(Node writer, ConditionCode code) implements Condition {
    @Override
    public Flags negated() {
      return new Flags(writer, code.negated());
    }
  }

  /** Both conditions if {@code all} is set, else either. */
  record Pair(boolean all, Condition first, Condition second) implements Condition {
    @Override
    public Pair negated() {
      return new Pair(!all, first.negated(), second.negated());
    }
  }
}
