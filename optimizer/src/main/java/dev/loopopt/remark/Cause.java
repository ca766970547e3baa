package dev.loopopt.remark;

import java.util.Locale;

/** Why a loop was left to HotSpot. Reports store the codes, so a code never changes. */
public enum Cause {
  CONTROL_FLOW("Move exception handlers and synchronized blocks out of the loop."),
  UNSUPPORTED("Move the call, allocation or volatile access out of the loop."),
  NOT_COUNTED("Give the loop an int counter and a bound that it does not change."),
  CHECK_AFTER_EFFECT("Test exits and indices before the iteration's first store."),
  DEPENDENCE("Write results to another array than the one that later iterations read."),
  NOT_VECTORIZABLE("Move the operation into a loop of its own."),
  NATIVE_ACCESS("Start the JVM with --enable-native-access=ALL-UNNAMED."),
  NO_GAIN("Nothing: HotSpot already runs this loop about as fast."),
  TOO_SMALL("Nothing: the loop runs too few iterations to repay a kernel."),
  GUARDS_FAIL("Pass arrays that are distinct, rectangular and long enough."),
  LIMIT("Split the method or the loop."),
  INTERNAL_ERROR("Report this as a fault in loopopt.");

  private final String advice;

  Cause(String advice) {
    this.advice = advice;
  }

  /** What the user could change. */
  public String advice() {
    return advice;
  }

  public String code() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
