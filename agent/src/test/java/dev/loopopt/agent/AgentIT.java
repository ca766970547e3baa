package dev.loopopt.agent;

import static dev.loopopt.agent.Launch.agent;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.loopopt.profile.Profile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import programs.Product;
import programs.Scenarios;

/** Options, hotness, reports and profiles, as a user meets them. */
class AgentIT {
  private static final String PRODUCT = Product.class.getName();
  private static final String SCENARIOS = Scenarios.class.getName();

  /** The program repeats its work until it sees a remark, so no test depends on the clock. */
  private static final String WATCHED = agent("verbose=2");

  private static String product = "";

  @BeforeAll
  static void runStock(@TempDir Path folder) throws Exception {
    product = Launch.of(folder, PRODUCT).output();
  }

  @Test
  void aBadOptionStopsTheJvmWithOneLine(@TempDir Path folder) throws Exception {
    Launch launch = Launch.of(folder, agent("unroll=9"), PRODUCT);
    assertEquals(1, launch.exitCode());
    assertEquals("", launch.output());
    assertEquals(
        "loopopt: bad value '9' for option 'unroll'; allowed: auto, 2, 3 or 4",
        launch.errors().strip());
  }

  @Test
  void aHotNestIsCompiledOnceAtItsOutermostLoop(@TempDir Path folder) throws Exception {
    Launch launch =
        Launch.of(folder, WATCHED, SCENARIOS, "hotNest")
            .withoutRemarks()
            .printed(product)
            .ran("multiply");
    assertTrue(launch.remarks("multiply").get(0).estimatedMillis() > 0);
    assertEquals(1, launch.remarks("multiply").size(), launch.report().text());
  }

  @Test
  void oneLongCallSwitchesToItsKernel(@TempDir Path folder) throws Exception {
    assertEquals(
        0, Launch.of(folder, agent(""), SCENARIOS, "oneLongCall").ran("multiply").exitCode());
  }

  @Test
  void aPlainClassGetsSitesOnceItIsHot(@TempDir Path folder) throws Exception {
    Launch launch =
        Launch.of(folder, WATCHED, SCENARIOS, "plainClass").withoutRemarks().printed("800");
    assertEquals(1, launch.remarks("count").size(), launch.report().text());
  }

  @Test
  void loopsOnVirtualThreadsBecomeHot(@TempDir Path folder) throws Exception {
    assumeTrue(Launch.feature() >= 21);
    Launch.of(folder, WATCHED, SCENARIOS, "virtualThread")
        .withoutRemarks()
        .printed(product)
        .ran("multiply");
  }

  @Test
  void loopsWithoutSafepointsBecomeHot(@TempDir Path folder) throws Exception {
    Launch.of(folder, "-XX:+UseSerialGC", WATCHED, SCENARIOS, "hotNest")
        .withoutRemarks()
        .printed(product)
        .ran("multiply");
  }

  @Test
  void eachReceiverGetsAVersion(@TempDir Path folder) throws Exception {
    String expected = Launch.of(folder, SCENARIOS, "receivers").output();
    Launch launch =
        Launch.of(folder, agent("compile=always,includes=*#map"), SCENARIOS, "receivers")
            .printed(expected);
    assertEquals(2, launch.remarks("map").get(0).handBacks());
    assertEquals(28, launch.remarks("map").get(0).runs());
  }

  @Test
  void verboseAndDumpWriteToStandardErrorOnly(@TempDir Path folder) throws Exception {
    Launch launch = Launch.of(folder, agent("compile=always,verbose=1,dump=multiply"), PRODUCT);
    assertEquals(product, launch.output());
    assertTrue(launch.errors().contains(": applied [kernel]"), launch.errors());
    assertTrue(launch.errors().contains(" after lift"), launch.errors());
  }

  @Test
  void excludedMethodsAreLeftAlone(@TempDir Path folder) throws Exception {
    Launch launch = Launch.of(folder, agent("compile=always,excludes=*#multiply"), PRODUCT);
    assertEquals(List.of(), launch.printed(product).remarks("multiply"));
    assertFalse(launch.remarks("checksum").isEmpty());
  }

  @Test
  void aProfileCarriesOverUntilItsMethodChanges(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("hot.json");
    Launch.of(folder, agent("compile=always,profile=hot.json"), PRODUCT).printed(product);
    assertTrue(
        Profile.read(file).loops().stream()
            .anyMatch(
                loop ->
                    loop.method().startsWith("multiply(")
                        && loop.compiled()
                        && loop.behaviour().trips().containsValue(120.0)));
    Launch warm = Launch.of(folder, agent("profile=hot.json"), SCENARIOS, "shortCalls");
    assertFalse(warm.printed("done").remarks("multiply").isEmpty());

    String text = Files.readString(file);
    Files.writeString(file, text.replaceAll("\"fingerprint\": \\d+", "\"fingerprint\": 1"));
    Launch stale = Launch.of(folder, agent("profile=hot.json"), SCENARIOS, "shortCalls");
    assertEquals(List.of(), stale.remarks("multiply"));
    assertTrue(stale.report().text().contains("the method has changed"));
  }

  @Test
  void aDamagedProfileIsReportedAndKept(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("hot.json"), "{\"version\": 1, \"loo");
    Launch launch =
        Launch.of(folder, agent("compile=always,profile=hot.json"), PRODUCT).ran("multiply");
    assertEquals(product, launch.output());
    assertEquals(1, launch.errors().lines().count());
    assertTrue(launch.errors().contains("cannot read the profile hot.json"), launch.errors());
    assertEquals("{\"version\": 1, \"loo", Files.readString(file));
  }
}
