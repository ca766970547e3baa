package dev.loopopt.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.remark.Remark;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import programs.Idioms;

/** Nests behind cursors, objects, iterators and calls get a kernel at their outermost loop. */
class IdiomsIT {
  private static final String IDIOMS = Idioms.class.getName();

  @TempDir static Path folder;
  private static String expected;
  private static Launch optimized;

  @BeforeAll
  static void run() throws Exception {
    expected = Launch.of(folder, IDIOMS).output();
    optimized = Launch.of(folder, Launch.agent("compile=always"), IDIOMS);
  }

  @Test
  void resultsPartialWritesAndStackTracesAreEqual() {
    for (String thrower :
        List.of("Idioms.entry(", "Idioms.distance(", "Itr.checkForComodification(")) {
      assertTrue(expected.contains(thrower), thrower);
    }
    optimized.printed(expected);
  }

  @Test
  void vectorsReadARowAfterItsStoreUnderAnotherName(@TempDir Path own) throws Exception {
    String forced =
        Launch.agent("compile=always,native=on,passes=+vectorize,includes=*#shiftAndSum");
    Launch.of(own, "--enable-native-access=ALL-UNNAMED", forced, IDIOMS)
        .printed(expected)
        .ran("shiftAndSum");
  }

  @Test
  void aSubscriptMayWrapIntoItsArray(@TempDir Path own) throws Exception {
    String forced = Launch.agent("compile=always,native=on,passes=+vectorize,includes=*#add*");
    Launch launch =
        Launch.of(own, "--enable-native-access=ALL-UNNAMED", forced, IDIOMS).printed(expected);
    for (String method : List.of("addShifted", "addWindows", "addClamped")) {
      launch.ran(method);
    }
  }

  @Test
  void storesThatPassThroughBuffersKeepTheirOrder(@TempDir Path own) throws Exception {
    String forced = Launch.agent("compile=always,native=off,passes=+pack,includes=*#storeTwice");
    Launch.of(own, forced, IDIOMS).printed(expected).ran("storeTwice");
  }

  @Test
  void aShapeThatCrashesAnOldJitIsAvoided(@TempDir Path own) throws Exception {
    Path jdk = Path.of(System.getProperty("loopopt.otherJdk"));
    String forced = Launch.agent("compile=always,native=off,passes=+jam,includes=*#raise*");
    Launch.on(jdk, own, "-Xbatch", forced, IDIOMS)
        .printed(Launch.on(jdk, own, IDIOMS).output())
        .ran("raiseBesideRow");
  }

  @Test
  void aSimplifiedSubscriptKeepsItsLoadedPart() throws Exception {
    optimized.ran("tallyClamped").ran("sumHalved");
  }

  @Test
  void aLoadedByteIsNotTakenForAnInvariantKey() throws Exception {
    optimized.ran("markChanged");
  }

  @Test
  void aPickedRowIsNotReadAheadOfItsCheck() throws Exception {
    optimized.ran("markPicked");
  }

  @ParameterizedTest
  @CsvSource({
    "product, inner loops run",
    "transposedProduct, inner loops run",
    "decode, scratch memory is within its limit",
    "decay, scratch memory is within its limit",
    "nearest, few enough objects",
    "pull, few enough objects",
    "shift, few enough objects",
    "adjust, a flag keeps its value"
  })
  void theOutermostKernelRan(String method, String guard) throws Exception {
    Remark outermost =
        optimized.remarks(method).stream().min(Comparator.comparingInt(Remark::line)).orElseThrow();
    assertEquals(Remark.KERNEL, outermost.code(), outermost.summary());
    assertTrue(outermost.runs() > 0, outermost.toString());
    assertTrue(
        outermost.guards().stream().anyMatch(each -> each.contains(guard)), outermost.toString());
  }
}
