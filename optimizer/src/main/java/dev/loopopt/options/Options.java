package dev.loopopt.options;

import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The options of the agent, the plugin and the command line. {@link Option} lists their names.
 *
 * @param unroll the forced factor, or zero
 */
public record Options(
    Set<Pass> forced,
    Set<Pass> disabled,
    int unroll,
    int threads,
    boolean relaxedFloatingPoint,
    boolean compileAlways,
    Patterns includes,
    Patterns excludes,
    Native nativeCode,
    @Nullable Path report,
    @Nullable Path profile,
    int verbose,
    Patterns dump) {
  /** When kernels may be machine code. */
  public enum Native {
    /** Only when the JVM has granted native access. */
    AUTO,
    /** Also without the grant, at the price of the JDK's warning. */
    ON,
    OFF
  }

  public static Options defaults() {
    return parse("");
  }

  /**
   * Reads {@code key=value,key=value}.
   *
   * @throws IllegalArgumentException with one line that names the fault and what is allowed
   */
  public static Options parse(String text) {
    return new OptionParser(text).options();
  }

  /** Whether the file's extension names one of the report's formats. */
  public static boolean isReportName(String file) {
    return file.endsWith(".txt") || file.endsWith(".json") || file.endsWith(".html");
  }

  public boolean forces(Pass pass) {
    return forced.contains(pass);
  }

  public boolean allows(Pass pass) {
    return !disabled.contains(pass);
  }

  /** The most threads for one loop. Only forcing goes past the processors that the JVM may use. */
  public int usableThreads() {
    if (threads == 1 || !allows(Pass.PARALLELIZE)) {
      return 1;
    }
    return forces(Pass.PARALLELIZE)
        ? threads
        : Math.min(threads, Runtime.getRuntime().availableProcessors());
  }

  /** Whether any method of the class with this binary name may be optimized. */
  public boolean selects(String className) {
    return includes.touches(className) && !excludes.covers(className);
  }

  public boolean selects(String className, String method) {
    return includes.matches(className, method) && !excludes.matches(className, method);
  }
}
