package dev.loopopt.cli;

import dev.loopopt.remark.Report;
import dev.loopopt.report.Reports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "report", description = "Turns JSON reports into text, or a page with sources.")
final class ReportCommand extends Subcommand {
  static final String SOURCES = "A source folder or jar, for the page's excerpts. Repeatable.";

  @Parameters(arity = "1..*", paramLabel = "JSON", description = "Reports from report=FILE.json.")
  List<Path> inputs = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "A .txt, .json or .html file. Without it, text goes to standard output.")
  @Nullable Path output;

  @Option(names = "--sources", paramLabel = "PATH", description = SOURCES)
  List<Path> sources = new ArrayList<>();

  ReportCommand() {
    super(List.of());
  }

  @Override
  public Integer call() throws IOException {
    checkReport(output, sources);
    Report report = Reports.read(inputs);
    if (output == null) {
      out().print(report.text());
      out().flush();
    } else {
      Reports.write(report, output, sources);
    }
    return ExitCode.OK;
  }
}
