package dev.loopopt.cli;

import dev.loopopt.archive.Batch;
import dev.loopopt.archive.Bundle;
import dev.loopopt.archive.Rewriter;
import dev.loopopt.options.Option;
import dev.loopopt.options.Options;
import dev.loopopt.remark.Report;
import dev.loopopt.report.Reports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

/** A command that runs the optimizer over a jar, a folder or a class. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class BuildCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "IN", description = "A jar, a folder or a class file.")
  Path input;

  @CommandLine.Option(
      names = "--profile",
      paramLabel = "FILE",
      description = "Try only the loops that the agent's profile=FILE found hot.")
  @Nullable Path profile;

  @CommandLine.Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write a report: .txt, .json or .html.")
  @Nullable Path report;

  @CommandLine.Option(names = "--sources", paramLabel = "PATH", description = ReportCommand.SOURCES)
  List<Path> sources = new ArrayList<>();

  BuildCommand(Option extra) {
    super(
        List.of(
            Option.INCLUDES,
            Option.EXCLUDES,
            Option.FP,
            Option.PASSES,
            Option.UNROLL,
            Option.COMPILE,
            extra));
  }

  /** Works on the open input, and returns the report's content. */
  abstract Report run(Bundle bundle, Options options) throws IOException;

  @Override
  public Integer call() throws IOException {
    Options options = optionText().parse();
    checkReport(report, sources);
    try (Bundle bundle = Bundle.open(input)) {
      Report remarks = run(bundle, options);
      if (report != null) {
        Reports.write(remarks, report, sources);
      }
    }
    return CommandLine.ExitCode.OK;
  }

  Batch optimize(Bundle bundle, Options options) throws IOException {
    Rewriter rewriter = new Rewriter(options, profile);
    List<String> names = bundle.classNames();
    if (names.isEmpty()) {
      warn(input + " holds no class files");
    }
    bundle.warnings().forEach(this::warn);
    Batch batch;
    try (Progress progress = new Progress(err(), names.size())) {
      batch = rewriter.run(bundle, names, progress::step);
    }
    batch.warnings().forEach(this::warn);
    return batch;
  }
}
