package dev.loopopt.remark;

/** Thrown by a stage that leaves a loop to the original code. */
public final class Declined extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Cause reason;
  private final int line;

  /**
   * Names what blocked the loop.
   *
   * @param detail the access, call or dependence, such as {@code "the store to a[i]"}
   * @param line its source line, or zero
   */
  public Declined(Cause reason, String detail, int line) {
    super(detail, null, false, false);
    this.reason = reason;
    this.line = line;
  }

  public Cause reason() {
    return reason;
  }

  public int line() {
    return line;
  }
}
