package dev.loopopt.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loopopt.remark.Remark;
import dev.loopopt.remark.Report;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import samples.Timing;

/** A command that compares JVMs with and without the agent. It exits with 1 if results differ. */
@Command(showDefaultValues = true)
abstract class Comparison implements Callable<Integer> {
  @Option(names = "--agent", description = "The agent's jar.")
  Path agent = Path.of("agent", "target", "loopopt.jar");

  @Option(names = "--java", description = "The launcher of the JVMs that are timed.")
  Path java = Path.of(System.getProperty("java.home"), "bin", "java");

  @Option(names = "--help", usageHelp = true, description = "Print this text.")
  boolean help;

  /** Runs a program that prints one {@link Timing}, in a JVM of its own. */
  final Timing fork(List<String> flags, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(flags);
    command.addAll(List.of("-cp", classPathOfJobs(), main.getName()));
    command.addAll(List.of(arguments));
    return Timing.parse(run(command));
  }

  /** Runs {@code java} with these arguments, and returns what it printed. */
  final String run(List<String> arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(java.toString()));
    command.addAll(arguments);
    Process jvm =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);
    if (jvm.waitFor() != 0) {
      throw new IOException(String.join(" ", command) + " failed: " + output);
    }
    return output;
  }

  /** Leaves out the optimizer, whose classes would hide the agent's own. */
  static String classPathOfJobs() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(entry -> !new File(entry).getName().startsWith("loopopt-optimizer"))
        .collect(Collectors.joining(File.pathSeparator));
  }

  /** A timing under the agent, and what the agent reported. */
  record Observed(Timing timing, List<Remark> remarks) {}

  /** As {@link #fork}, with machine code and a report. */
  final Observed observe(Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    Path report = Files.createTempFile("loopopt", ".json");
    try {
      Timing timing = fork(Variant.NATIVE.flags(agent, "report=" + report), main, arguments);
      return new Observed(timing, Report.read(report).remarks());
    } finally {
      Files.delete(report);
    }
  }

  static void requireEqual(String job, Timing expected, Timing actual) {
    if (expected.hash() != actual.hash()) {
      throw new IllegalStateException("the results of " + job + " differ");
    }
  }

  final void launch(String[] args) {
    System.exit(new CommandLine(this).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }
}
