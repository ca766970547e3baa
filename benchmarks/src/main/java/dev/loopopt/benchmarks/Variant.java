package dev.loopopt.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The ways to start a JVM that are compared. */
enum Variant {
  STOCK,
  BYTECODE,
  NATIVE,
  /** A stock JVM on rewritten classes. */
  BUILD_TIME;

  static final List<Variant> OPTIMIZED = List.of(BYTECODE, NATIVE, BUILD_TIME);

  String label() {
    return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  boolean hasAgent() {
    return this == BYTECODE || this == NATIVE;
  }

  List<String> flags(Path agent, String... options) {
    // Page faults on a fresh heap would otherwise count as the job's time.
    List<String> flags = new ArrayList<>(List.of("-Xms512m", "-Xmx2g", "-XX:+AlwaysPreTouch"));
    // JMH uses Unsafe, and each fork would say so in the middle of the table.
    flags.addAll(
        List.of("-XX:+IgnoreUnrecognizedVMOptions", "--sun-misc-unsafe-memory-access=allow"));
    if (hasAgent()) {
      flags.add("-javaagent:" + agent + "=" + String.join(",", options));
    }
    if (this == NATIVE) {
      flags.add("--enable-native-access=ALL-UNNAMED");
    }
    return flags;
  }
}
