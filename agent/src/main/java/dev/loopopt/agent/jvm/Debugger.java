package dev.loopopt.agent.jvm;

import org.jspecify.annotations.Nullable;

/** A kernel would run past a debugger's breakpoints, and a retransformation would clear them. */
public final class Debugger {
  /** The JDK's debug agent sets this while it waits for a debugger, and empties it in a session. */
  private static final String LISTENING_AT = "sun.jdwp.listenerAddress";

  private final Internals internals;
  private volatile @Nullable Boolean isPossible;

  public Debugger(Internals internals) {
    this.internals = internals;
  }

  public boolean isAttached() {
    Boolean possible = isPossible;
    if (possible == null) {
      possible = hasDebugAgent();
      isPossible = possible;
    }
    return possible && internals.agentProperties().getProperty(LISTENING_AT, "").isEmpty();
  }

  private boolean hasDebugAgent() {
    for (String flag : internals.jvmFlags()) {
      if (flag.startsWith("-agentlib:jdwp") || flag.startsWith("-Xrunjdwp")) {
        return true;
      }
    }
    return false;
  }
}
