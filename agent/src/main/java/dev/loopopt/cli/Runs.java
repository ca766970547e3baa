package dev.loopopt.cli;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one command again and again, and holds each run to a first one without the agent. */
final class Runs implements Closeable {
  /** A run behaved differently from the first. */
  static final class Mismatch extends Exception {
    private static final long serialVersionUID = 1;

    private final int exitCode;

    private Mismatch(String message, int exitCode) {
      super(message);
      this.exitCode = exitCode;
    }

    int exitCode() {
      return exitCode;
    }
  }

  private final List<String> command;
  private final @Nullable Path input;
  private final boolean compareOutput;
  private final Progress progress;
  private final Path scratch;
  private @Nullable Run reference;

  Runs(List<String> command, @Nullable Path input, boolean compareOutput, Progress progress)
      throws IOException {
    this.command = command;
    this.input = input == null ? null : input.toRealPath();
    this.compareOutput = compareOutput;
    this.progress = progress;
    this.scratch = Files.createTempDirectory("loopopt");
  }

  Path scratchFile(String name) {
    return scratch.resolve(name);
  }

  Run reference() throws IOException, InterruptedException {
    if (reference == null) {
      reference = Run.of(command, List.of(), input, scratchFile("reference"));
      progress.step();
    }
    return reference;
  }

  /** Runs the command with the agent's flags, or with none. */
  Run repeat(List<String> flags) throws IOException, InterruptedException, Mismatch {
    Run expected = reference();
    Run run = Run.of(command, flags, input, scratchFile(flags.isEmpty() ? "stock" : "agent"));
    String difference = run.differenceFrom(expected, compareOutput);
    if (difference == null) {
      progress.step();
      return run;
    }
    if (flags.isEmpty()) {
      boolean onlyOutput = run.exitCode() == expected.exitCode();
      String hint = onlyOutput ? "\nAdd --ignore-output to compare only exit codes." : "";
      throw new Mismatch(
          "the program varies even without the agent: " + difference + hint, Main.UNSTEADY);
    }
    // The agent is blamed only if the program agrees with itself.
    repeat(List.of());
    throw new Mismatch("with the agent, " + difference + run.lastErrors(), Main.DIFFERENT);
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.list(scratch)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(scratch);
  }
}
