package dev.loopopt.benchmarks;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import samples.Sample;
import samples.Size;
import samples.Timing;

/** Runs the samples under JMH in each {@link Variant}, and prints a Markdown table of speed-ups. */
@Command(name = "benchmark", description = "Prints each sample's speed over stock HotSpot.")
public final class Ratios extends Comparison {
  private static final double CONFIDENCE = 0.95;
  private static final int ITERATIONS = 5;

  /** Without a kernel to wait for, HotSpot has compiled a sample after this many iterations. */
  private static final int WARM_UPS_WITHOUT_AGENT = 2;

  private static final String ROW = "| %-20s | %-6s | %22s | %16s | %16s | %16s |%n";

  @Parameters(arity = "0..1", description = "A regular expression found in the samples' names.")
  Pattern filter = Pattern.compile("");

  @Option(names = "--sizes", split = ",", description = "${COMPLETION-CANDIDATES}")
  List<Size> sizes = List.of(Size.MEDIUM);

  @Option(names = "--forks", description = "JVMs for each figure.")
  int forks = 1;

  @Option(
      names = "--millis",
      description = "The length of each iteration that warms up. Five shorter ones count.")
  int millis = 500;

  @Option(names = "--chart", description = "Where the chart is written.")
  Path chartFile = Path.of("target", "speed-ups.svg");

  private final Path rewritten = Path.of("target", "rewritten-samples.jar").toAbsolutePath();
  private final Chart chart = new Chart();
  private String jdk = "";

  public static void main(String[] args) {
    new Ratios().launch(args);
  }

  @Override
  public Integer call() throws IOException, InterruptedException, RunnerException {
    List<Sample> samples =
        Arrays.stream(Sample.values()).filter(s -> filter.matcher(s.label()).find()).toList();
    if (samples.isEmpty()) {
      System.err.println(
          "No sample matches "
              + filter
              + ": "
              + Arrays.toString(Sample.values()).toLowerCase(Locale.ROOT));
      return 2;
    }
    rewriteSamples();
    // JMH gives its forks the class path that this property names.
    System.setProperty("java.class.path", classPathOfJobs());
    System.out.printf(
        ROW, "Sample", "Size", "Stock, microseconds", "Bytecode, x", "Native, x", "Build time, x");
    System.out.printf(ROW, "---", "---", "---:", "---:", "---:", "---:");
    for (Size size : sizes) {
      printRows(samples, size);
    }
    String caption =
        String.format(
            "%s; JDK %s. Errors are %.0f%% confidence intervals.",
            Machine.describe(), jdk, 100 * CONFIDENCE);
    Files.writeString(chartFile, chart.svg(caption));
    System.out.printf(
        "%n%s All results are equal.%nChart: %s%n", caption, chartFile.toAbsolutePath());
    return 0;
  }

  private void printRows(List<Sample> samples, Size size) throws RunnerException {
    String sizeName = size.name().toLowerCase(Locale.ROOT);
    List<List<Estimate>> rows = new ArrayList<>();
    for (Sample sample : samples) {
      long expected = Timing.of(sample.prepare(size), 0).hash();
      Estimate stock = time(sample, size, expected, Variant.STOCK);
      List<Estimate> gains = new ArrayList<>();
      for (Variant variant : Variant.OPTIMIZED) {
        gains.add(stock.over(time(sample, size, expected, variant)));
      }
      printRow(sample.label(), sizeName, stock.toString(), gains);
      chart.add(sample.label() + ", " + sizeName, gains);
      rows.add(gains);
    }
    List<Estimate> means =
        IntStream.range(0, Variant.OPTIMIZED.size())
            .mapToObj(
                column ->
                    Estimate.geometricMean(rows.stream().map(row -> row.get(column)).toList()))
            .toList();
    printRow("Geometric mean", sizeName, "", means);
  }

  private static void printRow(String label, String size, String stock, List<Estimate> gains) {
    System.out.printf(ROW, label, size, stock, gains.get(0), gains.get(1), gains.get(2));
  }

  private void rewriteSamples() throws IOException, InterruptedException {
    URL jar = Sample.class.getProtectionDomain().getCodeSource().getLocation();
    String input = Path.of(URI.create(jar.toString())).toString();
    run(List.of("-jar", agent.toString(), "optimize", input, "-o", rewritten.toString()));
  }

  private List<String> flags(Variant variant) {
    List<String> flags = new ArrayList<>(variant.flags(agent));
    if (variant == Variant.BUILD_TIME) {
      // JMH sets the class path itself, and this path comes before it.
      flags.add("-Xbootclasspath/a:" + rewritten);
    }
    return flags;
  }

  private Estimate time(Sample sample, Size size, long expected, Variant variant)
      throws RunnerException {
    OptionsBuilder options = new OptionsBuilder();
    options
        .include(SampleBenchmark.class.getName())
        .param("sample", sample.name())
        .param("size", size.name())
        .param("expected", Long.toString(expected))
        .jvm(java.toString())
        .jvmArgs(flags(variant).toArray(String[]::new))
        .forks(forks)
        .warmupIterations(variant.hasAgent() ? ITERATIONS : WARM_UPS_WITHOUT_AGENT)
        .warmupTime(TimeValue.milliseconds(millis))
        .measurementIterations(ITERATIONS)
        .measurementTime(TimeValue.milliseconds(millis / 5))
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT);
    RunResult result = new Runner(options.build()).runSingle();
    jdk = result.getParams().getJdkVersion();
    Statistics times = result.getPrimaryResult().getStatistics();
    return new Estimate(times.getMean(), times.getMeanErrorAt(CONFIDENCE));
  }
}
