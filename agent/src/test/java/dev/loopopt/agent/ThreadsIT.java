package dev.loopopt.agent;

import static dev.loopopt.agent.Launch.agent;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.Crowd;
import programs.Extremes;

/** Loops that share their iterations among threads, in JVMs that must also exit. */
class ThreadsIT {
  private static final String FORCED = "compile=always,threads=3,passes=+parallelize";
  private static final String MULTIPLY = agent(FORCED + ",includes=*#multiply");
  private static final String CROWD = Crowd.class.getName();
  private static final String EXTREMES = Extremes.class.getName();

  @ParameterizedTest
  @ValueSource(strings = {"on", "off"})
  void manyThreadsGetTheSameResults(String machineCode, @TempDir Path folder) throws Exception {
    String expected = Launch.of(folder, CROWD).output();
    Launch launch =
        Launch.of(folder, agent(FORCED + ",native=" + machineCode), CROWD).printed(expected);
    for (String method : List.of("multiply", "triangle", "sweeps", "reductions")) {
      assertTrue(usedThreads(launch, method), method + "\n" + launch.report().text());
    }
    assertFalse(usedThreads(launch, "recurrence"));
    assertFalse(usedThreads(launch, "orderedSum"));
  }

  @Test
  void helpersKeepNoLoaderAlive(@TempDir Path folder) throws Exception {
    Launch launch = Launch.of(folder, MULTIPLY, "-Dloaders=2", EXTREMES, "isolatedLoaders");
    assertEquals("0", launch.output().split(" ", 2)[0], "loaders left");
    assertTrue(usedThreads(launch, "multiply"), launch.report().text());
  }

  @Test
  void aNearlyFullStackBreaksNothing(@TempDir Path folder) throws Exception {
    String expected = Launch.of(folder, EXTREMES, "nearlyFullStack").output();
    Launch launch = Launch.of(folder, MULTIPLY, EXTREMES, "nearlyFullStack");
    assertEquals(expected, launch.output());
    assertTrue(usedThreads(launch, "multiply"), launch.report().text());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void noMoreThreadsThanProcessors(int processors, @TempDir Path folder) throws Exception {
    String agent = agent("compile=always,threads=8,native=off,includes=*#multiply");
    Launch launch = Launch.of(folder, "-XX:ActiveProcessorCount=" + processors, agent, CROWD);
    assertEquals(processors > 1, usedThreads(launch.ran("multiply"), "multiply"));
  }

  private static boolean usedThreads(Launch launch, String method) throws IOException {
    return launch.remarks(method).stream()
        .anyMatch(remark -> remark.runs() > 0 && remark.passes().contains("parallelize"));
  }
}
