package dev.loopopt.benchmarks;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A command that compares JVMs with and without the agent. It exits with 1 if results differ. */
@Command(showDefaultValues = true)
abstract class Comparison implements Callable<Integer> {
  @Option(names = "--agent", description = "The agent's jar.")
  Path agent = Path.of("agent", "target", "loopopt.jar");

  @Option(names = "--java", description = "The launcher of the JVMs that are timed.")
  Path java = Path.of(System.getProperty("java.home"), "bin", "java");

  @Option(names = "--help", usageHelp = true, description = "Print this text.")
  boolean help;

  final void launch(String[] args) {
    System.exit(new CommandLine(this).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }
}
