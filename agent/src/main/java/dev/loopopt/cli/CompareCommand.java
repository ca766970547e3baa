package dev.loopopt.cli;

import dev.loopopt.options.Option;
import dev.loopopt.options.OptionText;
import dev.loopopt.options.Options;
import dev.loopopt.remark.Remark;
import dev.loopopt.remark.Report;
import dev.loopopt.report.Reports;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "compare",
    customSynopsis = "loopopt compare [OPTIONS] -- java ARGUMENTS...",
    description = {
      "Times a command with and without the agent, and checks that it behaves the same.",
      "The command runs 2 * (N + 1) times."
    })
final class CompareCommand extends Subcommand {
  private static final int LOOPS_SHOWN = 8;

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "java, or a script that runs it.")
  List<String> command = new ArrayList<>();

  @CommandLine.Option(names = "--runs", paramLabel = "N", description = "Timed pairs (default: 5).")
  int runs = 5;

  @CommandLine.Option(names = "--input", paramLabel = "FILE", description = "Standard input.")
  @Nullable Path input;

  @CommandLine.Option(
      names = "--ignore-output",
      description = "Compare only exit codes, for a program that prints times or random values.")
  boolean ignoreOutput;

  @CommandLine.Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write the agent's report: .txt, .json or .html.")
  @Nullable Path report;

  @CommandLine.Option(names = "--sources", paramLabel = "PATH", description = ReportCommand.SOURCES)
  List<Path> sources = new ArrayList<>();

  CompareCommand() {
    super(
        List.of(
            Option.INCLUDES,
            Option.EXCLUDES,
            Option.NATIVE,
            Option.THREADS,
            Option.FP,
            Option.PASSES,
            Option.UNROLL,
            Option.COMPILE,
            Option.PROFILE));
  }

  @Override
  public Integer call() throws IOException, InterruptedException, URISyntaxException {
    if (runs < 1) {
      throw misuse("--runs must be at least 1");
    }
    checkReport(report, sources);
    List<String> flags = flags(optionText());
    try (Progress progress = new Progress(err(), 2 * runs + 2);
        Runs trial = new Runs(command, input, !ignoreOutput, progress)) {
      // The first pair warms the file cache and records the report, so timed runs pay for neither.
      Run reference = trial.reference();
      Path json = trial.scratchFile("report.json");
      Run recorded = trial.repeat(flags(optionText().with(Option.REPORT, json)));
      if (!Files.exists(json)) {
        throw new IOException(
            "the command started no JVM that ran the agent" + recorded.lastErrors());
      }
      double[] stock = new double[runs];
      double[] optimized = new double[runs];
      for (int i = 0; i < 2 * runs; i++) {
        // The order alternates, so that a drift in the machine's speed favours neither.
        boolean agent = i % 4 == 1 || i % 4 == 2;
        (agent ? optimized : stock)[i / 2] = trial.repeat(agent ? flags : List.of()).seconds();
      }
      progress.close();
      if (reference.exitCode() != 0) {
        warn("every run ended with exit code " + reference.exitCode() + reference.lastErrors());
      }
      printTimes(stock, optimized, flags);
      printLoops(Reports.read(List.of(json)));
      return CommandLine.ExitCode.OK;
    } catch (Runs.Mismatch mismatch) {
      err().println("loopopt: " + mismatch.getMessage());
      return mismatch.exitCode();
    }
  }

  private void printTimes(double[] stock, double[] optimized, List<String> flags) {
    double[] ratios = new double[runs];
    Arrays.setAll(ratios, i -> stock[i] / optimized[i]);
    out().println("stock        " + Spread.of(stock).format(" s"));
    out().println("with loopopt " + Spread.of(optimized).format(" s"));
    out().println("speed-up     " + Spread.of(ratios).format("x"));
    out().println();
    out().println("Median and range of " + runs + " interleaved pairs, start-up included.");
    out().println(ignoreOutput ? "Exit codes agree." : "Standard output and exit codes agree.");
    out().println("JVM flags: " + String.join(" ", flags));
  }

  private void printLoops(Report remarks) throws IOException {
    remarks.notes().forEach(out()::println);
    out().println();
    out()
        .println(
            remarks.remarks().isEmpty() ? "No loop became hot." : "Hottest loops, with the agent:");
    for (Remark remark : remarks.remarks().stream().limit(LOOPS_SHOWN).toList()) {
      out().printf("%7d ms  %s%n", remark.estimatedMillis(), remark.summary());
    }
    if (report != null) {
      Reports.write(remarks, report, sources);
    }
  }

  private static List<String> flags(OptionText options) throws URISyntaxException {
    String agent = options.agentFlag(Main.jar());
    return options.parse().nativeCode() == Options.Native.OFF
        ? List.of(agent)
        : List.of(agent, "--enable-native-access=ALL-UNNAMED");
  }
}
