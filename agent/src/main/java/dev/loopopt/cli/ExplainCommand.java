package dev.loopopt.cli;

import dev.loopopt.archive.Batch;
import dev.loopopt.archive.Bundle;
import dev.loopopt.archive.Rewritten;
import dev.loopopt.options.Option;
import dev.loopopt.options.Options;
import dev.loopopt.remark.Remark;
import dev.loopopt.remark.Report;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "explain",
    description = {
      "Says what optimize would do with each loop, and writes no class.",
      "With --dump, shows one method's IR after each stage, and its machine code."
    })
final class ExplainCommand extends BuildCommand {
  ExplainCommand() {
    super(Option.DUMP);
  }

  @Override
  Report run(Bundle bundle, Options options) throws IOException {
    Batch batch = optimize(bundle, options);
    Report all = Report.ofBuild(batch.remarks());
    if (optionText().has(Option.DUMP)) {
      dump(bundle, batch, options);
    } else {
      out().println((report == null ? all.text() : "") + batch.summary());
    }
    return all;
  }

  private void dump(Bundle bundle, Batch batch, Options options) throws IOException {
    List<Rewritten> matches =
        batch.classes().stream().filter(type -> !dumped(type, options).isEmpty()).toList();
    if (matches.isEmpty()) {
      throw new IOException("--dump matches no method with a loop (" + batch.summary() + ")");
    }
    Disassembly disassembly = new Disassembly(options, out());
    for (Rewritten type : matches) {
      out().print(type.dump());
      disassembly.print(bundle.read(type.name()));
      out().print(Report.of(List.of(), dumped(type, options)).text());
    }
    out().flush();
  }

  private static List<Remark> dumped(Rewritten type, Options options) {
    return type.remarks().stream()
        .filter(remark -> options.dump().matches(remark.className(), remark.method()))
        .toList();
  }
}
