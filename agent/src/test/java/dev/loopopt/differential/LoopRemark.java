package dev.loopopt.differential;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One loop of the agent's JSON report. */
record LoopRemark(
    String className,
    String method,
    int line,
    String cause,
    String detail,
    List<String> passes,
    long runs) {
  private record Report(List<LoopRemark> loops) {}

  /** A JVM that crashed leaves no report, and so no remarks. */
  static Map<String, List<LoopRemark>> byClass(Path report) {
    try {
      return !Files.exists(report)
          ? Map.of()
          : new Gson()
              .fromJson(Files.readString(report), Report.class).loops().stream()
                  .collect(Collectors.groupingBy(LoopRemark::className));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Describes the first failure inside loopopt, or returns null. */
  static String internalError(List<LoopRemark> remarks) {
    return remarks.stream()
        .filter(remark -> "internal-error".equals(remark.cause))
        .map(remark -> "an internal error at line " + remark.line + ": " + remark.detail)
        .findFirst()
        .orElse(null);
  }

  boolean ran() {
    return runs > 0;
  }
}
