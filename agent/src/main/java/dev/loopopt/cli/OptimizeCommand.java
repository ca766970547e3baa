package dev.loopopt.cli;

import dev.loopopt.archive.Batch;
import dev.loopopt.archive.Bundle;
import dev.loopopt.options.Option;
import dev.loopopt.options.Options;
import dev.loopopt.remark.Report;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "optimize",
    customSynopsis = "loopopt optimize [OPTIONS] IN -o OUT",
    description = "Rewrites classes, so that they run faster on a stock JVM.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class OptimizeCommand extends BuildCommand {
  @CommandLine.Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT",
      description = "The copy to write, of the same kind as IN. It may be IN itself.")
  Path output;

  OptimizeCommand() {
    super(Option.VERBOSE);
  }

  @Override
  Report run(Bundle bundle, Options options) throws IOException {
    bundle.requireWritable(output);
    Batch batch = optimize(bundle, options);
    bundle.write(batch.changes(), output);
    batch.remarksAt(options.verbose()).forEach(remark -> err().println(remark.summary()));
    out().println(output + ": " + batch.summary());
    return Report.ofBuild(batch.remarks());
  }
}
