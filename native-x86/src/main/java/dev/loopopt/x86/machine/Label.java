package dev.loopopt.x86.machine;

/** A place to jump to. */
public final class Label {
  private final boolean headsInnermostLoop;

  /** An innermost loop runs from its head to the last jump back, and is entered only at the top. */
  public Label(boolean headsInnermostLoop) {
    this.headsInnermostLoop = headsInnermostLoop;
  }

  public Label() {
    this(false);
  }

  public boolean headsInnermostLoop() {
    return headsInnermostLoop;
  }
}
