package dev.loopopt.benchmarks;

import dev.loopopt.options.Pass;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import samples.Sample;
import samples.Size;
import samples.Timing;

/**
 * Checks the cost model against the clock. Each pass of the chosen schedule is disabled in turn, so
 * that the scheduler's best choice without it is timed too. So is leaving the loop to HotSpot.
 */
@Command(name = "choices", description = "Times each chosen schedule beside its runners-up.")
public final class Choices extends Comparison {
  private static final String SECONDS = "2.5";
  private static final String ROW = "| %-20s | %6s | %-60s | %6s |%n";

  @Parameters(description = "${COMPLETION-CANDIDATES}")
  List<Sample> samples = Arrays.asList(Sample.values());

  @Option(names = "--size", description = "${COMPLETION-CANDIDATES}")
  Size size = Size.MEDIUM;

  public static void main(String[] args) {
    new Choices().launch(args);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    System.out.printf(ROW, "Sample", "Chosen", "Without each pass", "Regret");
    System.out.printf(ROW, "---", "---:", "---", "---:");
    for (Sample sample : samples) {
      check(sample);
    }
    System.out.println("Figures are speed-ups. Regret is the best of them over the chosen one.");
    return 0;
  }

  private void check(Sample sample) throws IOException, InterruptedException {
    String[] job = {size.name(), SECONDS, sample.name()};
    Timing stock = fork(Variant.STOCK.flags(agent), Timing.class, job);
    Observed chosen = observe(Timing.class, job);
    requireEqual(sample.label(), stock, chosen.timing());
    Set<String> passes = new TreeSet<>();
    chosen.remarks().forEach(remark -> passes.addAll(remark.passes()));
    // Without hoisting there is no kernel to compare.
    passes.remove(Pass.HOIST.label());
    double gain = chosen.timing().gainOver(stock);
    double best = Math.max(1, gain);
    StringBuilder others = new StringBuilder();
    for (String pass : passes) {
      Timing other = fork(Variant.NATIVE.flags(agent, "passes=-" + pass), Timing.class, job);
      requireEqual(sample.label(), stock, other);
      best = Math.max(best, other.gainOver(stock));
      others.append("%s %.1f  ".formatted(pass, other.gainOver(stock)));
    }
    System.out.printf(
        ROW, sample.label(), "%.1f".formatted(gain), others, "%.2f".formatted(best / gain));
  }
}
