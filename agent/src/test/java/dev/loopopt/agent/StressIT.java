package dev.loopopt.agent;

import static dev.loopopt.agent.Launch.agent;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.Extremes;
import programs.Races;

/** Kernels in data races, under every collector, and where stack, heap or time is short. */
class StressIT {
  private static final String EXTREMES = Extremes.class.getName();
  private static final Pattern TIME_TO_SAFEPOINT =
      Pattern.compile("\"FindDeadlocks\".*Reaching safepoint: (\\d+) ns");

  @TempDir private Path folder;

  @Test
  void racesTouchNothingOutsideAnArray() throws Exception {
    race("-XX:+UseG1GC", "", 300);
  }

  @Thorough
  @ParameterizedTest
  @ValueSource(strings = {"G1", "Parallel", "Serial", "Z", "Shenandoah"})
  void racesAreSafeUnderConstantCollection(String collector) throws Exception {
    String flag = "-XX:+Use" + collector + "GC";
    assumeTrue(Launch.of(folder, flag, "-version").exitCode() == 0, "the JDK lacks " + collector);
    race(flag, "", 2000);
    assertTrue(Files.readString(folder.resolve("gc")).contains("GC(10)"), "too few collections");
  }

  @Thorough
  @Test
  void racesAreSafeWithCompactHeaders() throws Exception {
    assumeTrue(Launch.feature() >= 25);
    race("-XX:+UseCompactObjectHeaders", "", 2000);
  }

  @Thorough
  @ParameterizedTest
  @ValueSource(strings = {"native=off", "threads=2"})
  void racesAreSafeWithOtherOptions(String options) throws Exception {
    race("-XX:+UseG1GC", options, 2000);
  }

  @Test
  void aNearlyFullStackBreaksNothing() throws Exception {
    String expected = Launch.of(folder, EXTREMES, "nearlyFullStack").output();
    Launch.of(folder, always("*#multiply"), EXTREMES, "nearlyFullStack")
        // With any agent, the JVM itself complains when a class loads on a full stack.
        .withoutErrors("*** java.lang.instrument")
        .printed(expected)
        .ran("multiply");
  }

  @Thorough
  @Test
  void aNearlyFullHeapLeavesTheLoopToTheOriginalCode() throws Exception {
    String expected = Launch.of(folder, "-Xmx40m", EXTREMES, "nearlyFullHeap").output();
    String fatal = "-XX:+ExitOnOutOfMemoryError";
    Launch.of(folder, "-Xmx40m", fatal, always("*#hash"), EXTREMES, "nearlyFullHeap")
        .printed(expected)
        .ran("hash");
  }

  @Test
  void theJvmCollectsAndExitsDuringAKernel() throws Exception {
    Launch.of(folder, "-XX:+UseSerialGC", always("*#decay"), EXTREMES, "exitDuringKernel")
        .printed("true")
        .ran("decay");
  }

  @Test
  void isolatingLoadersGetKernelsAndUnload() throws Exception {
    Launch launch = dropLoaders(6, always("*#multiply"));
    assertEquals(0, growth(launch).get(0), "loaders left");
    assertTrue(launch.remarks("multiply").stream().filter(r -> r.runs() > 0).count() >= 6);
  }

  @Thorough
  @Test
  void aThousandLoadersLeaveNothingBehind() throws Exception {
    // A report would keep a remark for each loop.
    String options = "=compile=always,verbose=1,includes=*#multiply";
    Launch launch = dropLoaders(1000, "-javaagent:" + Launch.JAR + options);
    assertTrue(launch.errors().lines().filter(line -> line.contains("multiply")).count() >= 1000);
    List<Long> growth = growth(launch);
    System.out.println("loaders left; growth of heap, classes and machine code: " + growth);
    assertEquals(0, growth.get(0), "loaders left");

    assertTrue(growth.get(1) < 2 << 20, "the heap grew: " + growth);
    assertTrue(growth.get(2) < 50, "classes stayed: " + growth);
    assertTrue(growth.get(3) <= 0, "machine code stayed: " + growth);
  }

  /** This one reads the clock, so it needs an idle machine. */
  @Thorough
  @Test
  void kernelsReachSafepointsWithinFiveMilliseconds() throws Exception {
    String kernels = always("*#multiply:*#decay:*#lookUp:*#roots");
    Launch launch = Launch.of(folder, "-Xlog:safepoint:file=log", kernels, EXTREMES, "safepoints");
    launch.printed("done").ran("multiply").ran("decay").ran("lookUp").ran("roots");
    LongSummaryStatistics nanos =
        TIME_TO_SAFEPOINT
            .matcher(Files.readString(folder.resolve("log")))
            .results()
            .mapToLong(match -> Long.parseLong(match.group(1)))
            .summaryStatistics();
    System.out.println("nanoseconds to safepoint: " + nanos);
    assertTrue(nanos.getCount() > 50 && nanos.getMax() < 5_000_000, nanos.toString());
  }

  private void race(String flag, String options, int rounds) throws Exception {
    Launch launch =
        Launch.of(
            folder,
            flag,
            "-Xmx48m",
            "-Xlog:gc:file=gc",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:+ShowHiddenFrames",
            "-XX:-OmitStackTraceInFastThrow",
            "-Drounds=" + rounds,
            agent("compile=always,excludes=*#race:*#swap:*#checksum," + options),
            Races.class.getName());
    launch.printed("safe");
    for (String method :
        List.of("gather", "scatter", "sum", "copyFields", "multiply", "storeWherePositive")) {
      launch.ran(method);
    }
  }

  private Launch dropLoaders(int count, String agent) throws Exception {
    // G1 counts the heap in whole regions.
    Launch launch =
        Launch.of(
            folder, "-XX:+UseSerialGC", "-Dloaders=" + count, agent, EXTREMES, "isolatedLoaders");
    assertEquals("", launch.withoutRemarks().errors());
    return launch;
  }

  private static List<Long> growth(Launch launch) {
    return Arrays.stream(launch.output().strip().split(" ", -1)).map(Long::valueOf).toList();
  }

  private static String always(String methods) {
    return agent("compile=always,includes=" + methods);
  }
}
