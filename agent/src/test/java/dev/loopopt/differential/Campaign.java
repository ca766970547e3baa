package dev.loopopt.differential;

import dev.loopopt.differential.generator.Program;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Runs a range of seeds through some configurations, and explains the faults. */
final class Campaign {

  private final Path folder;

  Campaign(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder).toAbsolutePath();
  }

  /** Runs {@code count} programs in each configuration. No two configurations get the same seed. */
  Map<Configuration, Tally> run(long firstSeed, int count, List<Configuration> configurations) {
    List<Tally> results =
        IntStream.range(0, configurations.size())
            .parallel()
            .mapToObj(i -> run(firstSeed + (long) count * i, count, configurations.get(i)))
            .toList();
    Map<Configuration, Tally> tallies = new EnumMap<>(Configuration.class);
    configurations.forEach(each -> tallies.put(each, results.get(configurations.indexOf(each))));
    return tallies;
  }

  private Tally run(long firstSeed, int count, Configuration configuration) {
    Tally tally = new Tally();
    int step = configuration.seedsPerJvm();
    for (long seed = firstSeed - firstSeed % step; seed < firstSeed + count; seed += step) {
      LongStream seeds =
          LongStream.range(Math.max(seed, firstSeed), Math.min(seed + step, firstSeed + count));
      try {
        Batch batch = new Batch(seeds.mapToObj(configuration::program).toList(), folder);
        if (!batch.compileErrors().isEmpty()) {
          throw new IllegalStateException(
              "the generator wrote bad Java:\n" + String.join("\n", batch.compileErrors()));
        }
        batch.run(configuration).forEach(tally::add);
        delete(batch.folder());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return tally;
  }

  /** Shrinks a failing program, keeps its files, and says how to run it. */
  String explain(Batch.Outcome failure, Configuration configuration) throws IOException {
    Program small =
        Shrinker.shrink(
            failure.program(),
            candidates -> {
              Batch batch = new Batch(candidates, folder);
              List<Program> failing =
                  batch.run(configuration).stream()
                      .filter(outcome -> isLike(outcome, failure))
                      .map(Batch.Outcome::program)
                      .toList();
              delete(batch.folder());
              return failing;
            });
    Batch batch = new Batch(List.of(small), folder, "-Dvalues=true");
    String fault = batch.run(configuration).get(0).fault();
    return "Seed %d under %s: %s%n%s%nCase0.java and its class are in %s"
        .formatted(
            small.seed(),
            configuration + " (" + configuration.options(small.seed()) + ")",
            fault != null ? fault : failure.fault(),
            small.source("Case0"),
            batch.folder());
  }

  /** Keeps shrinking from trading a wrong result for a lesser fault. */
  private static boolean isLike(Batch.Outcome outcome, Batch.Outcome failure) {
    return outcome.fault() != null && outcome.fault().regionMatches(0, failure.fault(), 0, 10);
  }

  private static void delete(Path tree) throws IOException {
    try (Stream<Path> paths = Files.walk(tree)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
