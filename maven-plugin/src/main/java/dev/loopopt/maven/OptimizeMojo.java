package dev.loopopt.maven;

import dev.loopopt.archive.Batch;
import dev.loopopt.archive.Bundle;
import dev.loopopt.archive.Rewriter;
import dev.loopopt.options.Options;
import dev.loopopt.remark.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Rewrites the project's classes in place, so that its tests and its jar get the fast loops. */
@Mojo(name = "optimize", defaultPhase = LifecyclePhase.PROCESS_CLASSES, threadSafe = true)
public final class OptimizeMojo extends OptionsMojo {
  @Override
  void run() throws IOException {
    Options options = optionText().parse();
    if (!Files.isDirectory(classes())) {
      getLog().info("No classes to optimize");
      return;
    }
    Rewriter rewriter = new Rewriter(options, profile == null ? null : profile.toPath());
    Ledger ledger = new Ledger(workFile("ledger"), classes());
    ledger.reconcile(settings());
    try (Bundle bundle = Bundle.open(classes())) {
      List<String> fresh = bundle.classNames().stream().filter(ledger::isNew).toList();
      Batch batch = rewriter.run(bundle, fresh, () -> {});
      ledger.record(batch);
      bundle.write(batch.changes(), classes());
      batch.warnings().forEach(getLog()::warn);
      batch.remarksAt(options.verbose()).forEach(remark -> getLog().info(remark.summary()));
      getLog().info(fresh.isEmpty() ? "All classes are up to date" : batch.summary());
    }
    Report.ofBuild(ledger.remarks()).write(workFile(BUILD_REPORT));
  }

  /** The compiler sees no reason to replace the classes that an earlier build rewrote. */
  @Override
  void standDown() throws IOException {
    new Ledger(workFile("ledger"), classes()).restoreAll();
    Files.deleteIfExists(workFile(BUILD_REPORT));
  }

  private Path classes() {
    return Path.of(project.getBuild().getOutputDirectory());
  }

  /** Everything but a class's own bytes that decides what becomes of it. */
  private String settings() throws IOException {
    String hot = profile == null ? "" : Ledger.digest(Files.readAllBytes(profile.toPath()));
    return optionText() + " " + Ledger.digest(Files.readAllBytes(agentJar())) + " " + hot;
  }
}
