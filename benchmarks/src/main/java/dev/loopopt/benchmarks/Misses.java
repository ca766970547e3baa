package dev.loopopt.benchmarks;

import dev.loopopt.benchmarks.libraries.LibraryJob;
import dev.loopopt.remark.Remark;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import samples.Timing;

/**
 * Times the library jobs, and weighs the causes of their missed loops. Each job counts the same,
 * and is shared among its hot loops by their sampled time.
 */
@Command(
    name = "libraries",
    description = "Times jobs on libraries, and says why loops were missed.")
public final class Misses extends Comparison {
  private static final String SECONDS = "5";
  private static final String ROW = "| %-20s | %9s | %8s | %s |%n";

  @Parameters(description = "${COMPLETION-CANDIDATES}")
  List<LibraryJob> jobs = List.of(LibraryJob.values());

  public static void main(String[] args) {
    new Misses().launch(args);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Map<String, Double> shares = new TreeMap<>();
    System.out.printf(ROW, "Job", "Stock, ms", "Speed-up", "Hottest missed loop");
    System.out.printf(ROW, "---", "---:", "---:", "---");
    for (LibraryJob job : jobs) {
      Timing stock = fork(Variant.STOCK.flags(agent), LibraryJob.class, SECONDS, job.name());
      Observed run = observe(LibraryJob.class, SECONDS, job.name());
      requireEqual(job.name(), stock, run.timing());
      System.out.printf(
          ROW,
          job.name().toLowerCase(Locale.ROOT),
          "%.2f".formatted(stock.nanoseconds() / 1e6),
          "%.2f".formatted(run.timing().gainOver(stock)),
          hottestMiss(run.remarks()));
      double total = Math.max(1, run.remarks().stream().mapToLong(Remark::estimatedMillis).sum());
      for (Remark remark : run.remarks()) {
        shares.merge(
            remark.code(), 100 * remark.estimatedMillis() / total / jobs.size(), Double::sum);
      }
    }
    System.out.printf("%n| Outcome | Share of loop time |%n| --- | ---: |%n");
    shares.entrySet().stream()
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .forEach(share -> System.out.printf("| %s | %.0f%% |%n", share.getKey(), share.getValue()));
    return 0;
  }

  private static String hottestMiss(List<Remark> remarks) {
    return remarks.stream()
        .filter(remark -> remark.kind() == Remark.Kind.MISSED)
        .max(Comparator.comparingLong(Remark::estimatedMillis))
        .map(Remark::summary)
        .orElse("");
  }
}
