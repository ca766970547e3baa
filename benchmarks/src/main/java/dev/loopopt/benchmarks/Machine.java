package dev.loopopt.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Describes the hardware, for the foot of a table. */
final class Machine {
  private Machine() {}

  static String describe() throws IOException {
    Path cpuInfo = Path.of("/proc/cpuinfo");
    List<String> lines = Files.isReadable(cpuInfo) ? Files.readAllLines(cpuInfo) : List.of();
    String flags = entry(lines, "flags", "");
    String vectors =
        flags.contains("avx512f") ? ", AVX-512" : flags.contains("avx2") ? ", AVX2" : "";
    return String.format(
        "%s%s, %d processors, %s",
        entry(lines, "model name", System.getProperty("os.arch")),
        vectors,
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name"));
  }

  private static String entry(List<String> lines, String key, String otherwise) {
    return lines.stream()
        .filter(line -> line.startsWith(key))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst()
        .orElse(otherwise);
  }
}
