package dev.loopopt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What a finished command printed. */
record Outcome(int exitCode, String output, String errors) {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** Runs the command line in this JVM. */
  static Outcome loopopt(Object... arguments) {
    StringWriter output = new StringWriter();
    StringWriter errors = new StringWriter();
    int exitCode =
        Main.commandLine()
            .setOut(new PrintWriter(output, true))
            .setErr(new PrintWriter(errors, true))
            .execute(words(arguments).toArray(String[]::new));
    return new Outcome(exitCode, output.toString(), errors.toString());
  }

  /** A JVM that starts quickly. */
  static ProcessBuilder jvm(Object... arguments) {
    List<String> command = new ArrayList<>(List.of(JAVA, "-XX:TieredStopAtLevel=1"));
    command.addAll(words(arguments));
    return new ProcessBuilder(command);
  }

  static Outcome java(Object... arguments) throws IOException, InterruptedException {
    Path errors = Files.createTempFile("loopopt", ".err");
    try {
      Process process = jvm(arguments).redirectError(errors.toFile()).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new Outcome(process.waitFor(), output, Files.readString(errors));
    } finally {
      Files.delete(errors);
    }
  }

  private static List<String> words(Object[] arguments) {
    return Arrays.stream(arguments).map(String::valueOf).toList();
  }

  /** Asserts a success whose output holds each of these. */
  Outcome says(String... parts) {
    assertEquals(0, exitCode, errors);
    for (String part : parts) {
      assertTrue(output.contains(part), () -> part + " is not in:\n" + output);
    }
    return this;
  }

  /** Asserts that standard error holds each of these, and no stack trace. */
  Outcome complains(int expectedCode, String... parts) {
    assertEquals(expectedCode, exitCode, output + errors);
    assertFalse(errors.contains("\tat "), errors);
    for (String part : parts) {
      assertTrue(errors.contains(part), () -> part + " is not in:\n" + errors);
    }
    return this;
  }
}
