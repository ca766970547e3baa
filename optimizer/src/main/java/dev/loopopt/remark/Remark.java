package dev.loopopt.remark;

import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * What became of one loop.
 *
 * @param code stable: {@link #KERNEL} or {@link #IN_PLACE} when applied, else a {@link Cause#code}
 * @param className the binary name
 * @param line the line of the loop's header, or zero
 * @param detail the access, call or dependence that blocked the loop; empty when applied
 * @param advice what the user could change; empty when applied
 * @param backend {@code bytecode} or the name of a processor target; empty without a kernel
 * @param runs how often a kernel passed its guards and ran
 * @param handBacks how often every kernel's guards failed, so that the original loop ran instead
 * @param estimatedMillis the time that samples found in the loop, inner loops and kernels included
 */
public record Remark(
    Kind kind,
    String code,
    String className,
    String method,
    int line,
    String detail,
    String advice,
    List<String> passes,
    String backend,
    List<String> guards,
    long runs,
    long handBacks,
    long estimatedMillis) {
  public static final String KERNEL = "kernel";
  public static final String IN_PLACE = "in-place";
  public static final String BYTECODE = "bytecode";

  /** Whether the loop was optimized. */
  public enum Kind {
    APPLIED,
    MISSED
  }

  /** The source position of a loop. */
  public record Place(String className, String method, int line) {
    @Override
    public String toString() {
      return className + "#" + method + (line > 0 ? ":" + line : "");
    }
  }

  /** Rejects a record that was read from a damaged report. */
  public Remark {
    for (Object part : new Object[] {kind, code, className, method, detail, advice, backend}) {
      Objects.requireNonNull(part);
    }
    passes = List.copyOf(passes);
    guards = List.copyOf(guards);
  }

  public static Remark applied(
      Place place, String code, List<String> passes, String backend, List<String> guards) {
    return of(Kind.APPLIED, code, place, "", "", passes, backend, guards);
  }

  public static Remark missed(Place place, Declined why) {
    String detail = why.getMessage() + (why.line() > 0 ? " at line " + why.line() : "");
    Cause cause = why.reason();
    return of(Kind.MISSED, cause.code(), place, detail, cause.advice(), List.of(), "", List.of());
  }

  private static Remark of(
      Kind kind,
      String code,
      Place place,
      String detail,
      String advice,
      List<String> passes,
      String backend,
      List<String> guards) {
    return new Remark(
        kind,
        code,
        place.className(),
        place.method(),
        place.line(),
        detail,
        advice,
        passes,
        backend,
        guards,
        0,
        0,
        0);
  }

  /** This remark with what was counted at run time. */
  public Remark measured(long runCount, long handBackCount, long millis) {
    return new Remark(
        kind,
        code,
        className,
        method,
        line,
        detail,
        advice,
        passes,
        backend,
        guards,
        runCount,
        handBackCount,
        millis);
  }

  public Place place() {
    return new Place(className, method, line);
  }

  /** One line, as {@code verbose} prints it. */
  public String summary() {
    String what = kind == Kind.APPLIED ? String.join(", ", passes) + " (" + backend + ")" : detail;
    return place() + ": " + kind.name().toLowerCase(Locale.ROOT) + " [" + code + "] " + what;
  }
}
