package dev.loopopt.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One finished run of a user's command. Its output is in files, so any amount fits. */
record Run(int exitCode, double seconds, Path output, Path errors) {
  private static final int SHOWN_BYTES = 2000;

  /**
   * Runs a command with more JVM flags.
   *
   * @param stem the output files' path, without the extension
   */
  static Run of(List<String> command, List<String> flags, @Nullable Path input, Path stem)
      throws IOException, InterruptedException {
    Path output = Path.of(stem + ".out");
    Path errors = Path.of(stem + ".err");
    ProcessBuilder builder =
        withFlags(command, flags).redirectOutput(output.toFile()).redirectError(errors.toFile());
    if (input != null) {
      builder.redirectInput(input.toFile());
    }
    long start = System.nanoTime();
    Process process = builder.start();
    process.getOutputStream().close();
    int exitCode = process.waitFor();
    return new Run(exitCode, (System.nanoTime() - start) / 1e9, output, errors);
  }

  /** Whether the program is the JDK's launcher. */
  static boolean isJava(String program) {
    return program.matches("(.*[/\\\\])?javaw?(\\.exe)?");
  }

  /** A script's JVMs can be reached only through the environment. */
  private static ProcessBuilder withFlags(List<String> command, List<String> flags) {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command));
    if (isJava(command.get(0))) {
      builder.command().addAll(1, flags);
    } else if (!flags.isEmpty()) {
      String quoted = flags.stream().collect(Collectors.joining("\" \"", "\"", "\""));
      builder.environment().merge("JAVA_TOOL_OPTIONS", quoted, (old, ours) -> old + " " + ours);
    }
    return builder;
  }

  /** How this run's behaviour differs from an earlier one's, or null. */
  @Nullable String differenceFrom(Run reference, boolean compareOutput) throws IOException {
    if (exitCode != reference.exitCode) {
      return "the exit code is " + exitCode + " instead of " + reference.exitCode;
    }
    long position = compareOutput ? Files.mismatch(reference.output, output) : -1;
    if (position < 0) {
      return null;
    }
    return "standard output differs at byte "
        + (position + 1)
        + "\n  expected: "
        + lineAt(reference.output, position)
        + "\n  actual:   "
        + lineAt(output, position);
  }

  /** The end of standard error, as lines to append to a message. */
  String lastErrors() throws IOException {
    String end = text(errors, Math.max(0, Files.size(errors) - SHOWN_BYTES), SHOWN_BYTES).strip();
    return end.isEmpty() ? "" : "\nIts standard error ends:\n" + end.indent(2).stripTrailing();
  }

  private static String lineAt(Path file, long position) throws IOException {
    int reach = 60;
    long from = Math.max(0, position - reach);
    String before = text(file, from, (int) (position - from));
    return before.substring(before.lastIndexOf('\n') + 1)
        + text(file, position, reach).lines().findFirst().orElse("(end of output)");
  }

  private static String text(Path file, long from, int length) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(from);
      return new String(in.readNBytes(length), Charset.defaultCharset());
    }
  }
}
