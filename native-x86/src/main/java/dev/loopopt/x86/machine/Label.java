package dev.loopopt.x86.machine;

import org.jspecify.annotations.Nullable;

/** A place to jump to. */
public final class Label {
  private final boolean headsInnermostLoop;
  private final @Nullable Label join;

  /** An innermost loop runs from its head to the last jump back, and is entered only at the top. */
  public Label(boolean headsInnermostLoop) {
    this(headsInnermostLoop, null);
  }

  private Label(boolean headsInnermostLoop, @Nullable Label join) {
    this.headsInnermostLoop = headsInnermostLoop;
    this.join = join;
  }

  public Label() {
    this(false);
  }

  /**
   * Starts code that seldom runs. Only a jump leads there, and it ends at the first jump to {@code
   * join}.
   */
  public static Label ofRareArm(Label join) {
    return new Label(false, join);
  }

  /** Where the rare arm that starts here goes on, if one does. */
  public @Nullable Label join() {
    return join;
  }

  public boolean headsInnermostLoop() {
    return headsInnermostLoop;
  }
}
