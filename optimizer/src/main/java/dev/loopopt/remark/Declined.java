package dev.loopopt.remark;

/** Thrown by a stage that leaves a loop to the original code. */
public final class Declined extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Cause reason;
  private final int line;
  private final boolean coversInnerLoops;

  /**
   * Names what blocked the loop.
   *
   * @param detail the access, call or dependence, such as {@code "the store to a[i]"}
   * @param line its source line, or zero
   */
  public Declined(Cause reason, String detail, int line) {
    this(reason, detail, line, false);
  }

  /** With {@code coversInnerLoops}, no loop inside this one would gain on its own either. */
  public Declined(Cause reason, String detail, int line, boolean coversInnerLoops) {
    super(detail, null, false, false);
    this.coversInnerLoops = coversInnerLoops;
    this.reason = reason;
    this.line = line;
  }

  public Cause reason() {
    return reason;
  }

  public boolean coversInnerLoops() {
    return coversInnerLoops;
  }

  public int line() {
    return line;
  }
}
