package dev.loopopt.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.remark.Remark;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import samples.Sample;
import samples.Size;
import samples.Timing;
import samples.programs.Textbook;

/** Each sample gives the same result under the agent, and gets the passes that it should. */
class SamplesIT {
  private static final Map<String, Long> UNTOUCHED = new TreeMap<>();

  @TempDir private Path folder;

  @ParameterizedTest
  @EnumSource(names = {"OTHER_JDK", "NATIVE", "REORDERING"})
  void resultsAreEqualWhenEveryLoopIsCompiled(Configuration configuration) {
    Path report = folder.resolve("report.json");
    for (Size size : List.of(Size.SMALL, Size.MEDIUM)) {
      assertEqualResults(configuration.jdk(), configuration.flags("samples", report, 0), size, 0);
      Batch.remarksByClass(report)
          .forEach((name, remarks) -> assertNull(Batch.internalError(remarks), name));
    }
  }

  @Test
  void resultsAreEqualWhileKernelsReplaceRunningLoops() {
    List<String> flags =
        List.of(
            "--enable-native-access=ALL-UNNAMED",
            "-javaagent:" + System.getProperty("loopopt.jar"));
    assertEqualResults(Configuration.NATIVE.jdk(), flags, Size.MEDIUM, 0.25);
  }

  @ParameterizedTest
  @EnumSource(names = {"BYTECODE", "AVX2"})
  void expectedPassesFire(Configuration configuration) throws IOException {
    Path report = folder.resolve("report.json");
    assertEqualResults(
        configuration.jdk(), configuration.flags("samples", report, 0), Size.MEDIUM, 0);
    Map<String, List<Remark>> remarks = Batch.remarksByClass(report);
    Properties expected = new Properties();
    try (InputStream in = getClass().getResourceAsStream(configuration + ".properties")) {
      expected.load(in);
    }
    for (String name : expected.stringPropertyNames()) {
      List<Remark> own = remarks.getOrDefault("samples." + name, List.of());
      Set<String> applied =
          own.stream()
              .filter(remark -> remark.runs() > 0)
              .flatMap(remark -> remark.passes().stream())
              .collect(Collectors.toSet());
      List<String> wanted = List.of(expected.getProperty(name).split(" +", -1));
      assertTrue(
          applied.containsAll(wanted),
          () -> name + " should get " + wanted + ": " + own.stream().map(Remark::summary).toList());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "fuse, fuse",
    "unswitch, unswitch",
    "peel, peel",
    "coalesce, coalesce",
    "eliminate-inductions, eliminateInductions",
    "intrinsics, intrinsics",
    "closed-form, closedForm",
    "evaluate, evaluate",
    "tail-recursion, tailRecursion",
    "rotate, rotate",
    "scale-index, strided",
    "strength-reduce, strided",
    "divide-by-multiplying, divideByMultiplying",
    "normalize, sum",
    "load-ahead, sum",
    "split-accumulators, sum",
    "unroll, sum",
    "count-down, sum",
    "invert, sum"
  })
  void aForcedPassFiresOnItsTextbookLoop(String pass, String method) {
    Path report = folder.resolve("report.json");
    String agent =
        "-javaagent:%s=compile=always,native=off,includes=*Textbook#%s,passes=+%s,report=%s"
            .formatted(System.getProperty("loopopt.jar"), method, pass, report);
    List<String> arguments = List.of(Size.MEDIUM.name(), "0", Sample.TEXTBOOK.name());
    Jvm jvm =
        Jvm.run(Configuration.BYTECODE.jdk(), folder, List.of(agent), Timing.class, arguments);
    assertEquals(
        untouched(Sample.TEXTBOOK, Size.MEDIUM), Timing.parse(jvm.output().strip()).hash());
    List<Remark> remarks = Batch.remarksByClass(report).get(Textbook.class.getName());
    assertTrue(
        remarks.stream()
            .filter(remark -> remark.runs() > 0 || !remark.code().equals(Remark.KERNEL))
            .anyMatch(remark -> remark.passes().contains(pass)),
        () -> remarks.stream().map(Remark::summary).toList().toString());
  }

  private void assertEqualResults(Path jdk, List<String> flags, Size size, double seconds) {
    List<String> arguments = new ArrayList<>(List.of(size.name(), Double.toString(seconds)));
    Arrays.stream(Sample.values()).map(Sample::name).forEach(arguments::add);
    Jvm jvm = Jvm.run(jdk, folder, flags, Timing.class, arguments);
    List<String> lines = jvm.output().lines().toList();
    assertEquals(Sample.values().length, lines.size(), jvm::toString);
    for (Sample sample : Sample.values()) {
      assertEquals(
          untouched(sample, size),
          Timing.parse(lines.get(sample.ordinal())).hash(),
          sample + " at " + size);
    }
  }

  private static long untouched(Sample sample, Size size) {
    return UNTOUCHED.computeIfAbsent(
        sample + " " + size, key -> Timing.of(sample.prepare(size), 0).hash());
  }
}
