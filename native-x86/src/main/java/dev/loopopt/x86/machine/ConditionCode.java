package dev.loopopt.x86.machine;

/** The tests of the flags that are in use, with their numbers in the encoding. */
public enum ConditionCode {
  BELOW(2),
  ABOVE_OR_EQUAL(3),
  EQUAL(4),
  NOT_EQUAL(5),
  BELOW_OR_EQUAL(6),
  ABOVE(7),
  UNORDERED(10),
  ORDERED(11),
  LESS(12),
  GREATER_OR_EQUAL(13),
  LESS_OR_EQUAL(14),
  GREATER(15);

  private final int number;

  ConditionCode(int number) {
    this.number = number;
  }

  public int number() {
    return number;
  }

  public ConditionCode negated() {
    for (ConditionCode other : values()) {
      if (other.number == (number ^ 1)) {
        return other;
      }
    }
    throw new AssertionError(this);
  }
}
