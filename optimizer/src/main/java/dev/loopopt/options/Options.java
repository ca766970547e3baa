package dev.loopopt.options;

import java.util.Set;

/** The options of the agent, the plugin and the command line. */
public record Options(
    Set<Pass> forced,
    Set<Pass> disabled,
    int unroll,
    int threads,
    boolean relaxedFloatingPoint,
    boolean compileAlways) {
  public static Options defaults() {
    return new Options(Set.of(), Set.of(), 0, 1, false, false);
  }

  public boolean forces(Pass pass) {
    return forced.contains(pass);
  }

  public boolean allows(Pass pass) {
    return !disabled.contains(pass);
  }
}
