package dev.loopopt.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The ways to start a JVM that are compared. */
enum Variant {
  STOCK,
  BYTECODE,
  NATIVE;

  List<String> flags(Path agent, String... options) {
    // Page faults on a fresh heap would otherwise count as the job's time.
    List<String> flags = new ArrayList<>(List.of("-Xms512m", "-Xmx2g", "-XX:+AlwaysPreTouch"));
    // JMH uses Unsafe, and each fork would say so in the middle of the table.
    flags.addAll(
        List.of("-XX:+IgnoreUnrecognizedVMOptions", "--sun-misc-unsafe-memory-access=allow"));
    if (this != STOCK) {
      flags.add("-javaagent:" + agent + "=" + String.join(",", options));
    }
    if (this == NATIVE) {
      flags.add("--enable-native-access=ALL-UNNAMED");
    }
    return flags;
  }
}
