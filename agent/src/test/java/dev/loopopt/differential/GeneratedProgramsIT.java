package dev.loopopt.differential;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The properties {@code seed}, {@code programs} and {@code configurations} choose a longer run. */
class GeneratedProgramsIT {
  private static final long SEED = Long.getLong("seed", 0);
  private static final int PROGRAMS = Integer.getInteger("programs", 40);
  private static final String CONFIGURATIONS = System.getProperty("configurations", ".*");

  /** Shares of fewer programs than this say little. */
  private static final int SAMPLE = 40;

  @TestFactory
  Stream<DynamicTest> behaveAsWithoutTheAgent() throws IOException {
    List<Configuration> chosen =
        Arrays.stream(Configuration.values())
            .filter(c -> c.name().matches(CONFIGURATIONS))
            .toList();
    Campaign campaign = new Campaign(Path.of("target", "generated-programs"));
    return campaign.run(SEED, PROGRAMS, chosen).entrySet().stream()
        .map(
            entry ->
                dynamicTest(
                    entry.getKey().name(),
                    () -> check(campaign, entry.getKey(), entry.getValue())));
  }

  private static void check(Campaign campaign, Configuration configuration, Tally tally)
      throws IOException {
    System.out.println(configuration + ": " + tally);
    List<Batch.Outcome> faults = tally.faults();
    if (!faults.isEmpty()) {
      faults.forEach(each -> System.out.println(each.program().seed() + ": " + each.fault()));
      List<Long> seeds = faults.stream().map(outcome -> outcome.program().seed()).toList();
      fail("Seeds " + seeds + " fail. " + campaign.explain(faults.get(0), configuration));
    }
    assertTrue(
        PROGRAMS < SAMPLE || tally.percentWithKernel() >= 50, "too few kernels ran: " + tally);
  }
}
