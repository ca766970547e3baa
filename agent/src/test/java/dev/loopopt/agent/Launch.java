package dev.loopopt.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Remark;
import dev.loopopt.remark.Report;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import programs.Product;

/** A finished JVM that ran in a folder. */
record Launch(Path folder, int exitCode, String output, String errors) {
  static final String JAR = System.getProperty("loopopt.jar");

  /** The flag of an agent that also writes the report that {@link #report} reads. */
  static String agent(String options) {
    return "-javaagent:" + JAR + "=report=report.json," + options;
  }

  static Path programs() throws URISyntaxException {
    return Path.of(Product.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  static ProcessBuilder command(Path folder, String... arguments) throws URISyntaxException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", programs().toString()));
    if (Runtime.version().feature() >= 22) {
      command.add("--enable-native-access=ALL-UNNAMED");
    }
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).directory(folder.toFile());
  }

  static Launch of(Path folder, String... arguments) throws Exception {
    Path output = folder.resolve("out");
    Path errors = folder.resolve("err");
    Process process =
        command(folder, arguments)
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile())
            .start();
    try {
      assertTrue(process.waitFor(2, TimeUnit.MINUTES), "the JVM did not exit");
    } finally {
      process.destroyForcibly();
    }
    return new Launch(
        folder, process.exitValue(), Files.readString(output), Files.readString(errors));
  }

  Launch withoutRemarks() {
    return withoutErrors("loopopt: ");
  }

  Launch withoutErrors(String start) {
    List<String> others = errors.lines().filter(line -> !line.startsWith(start)).toList();
    return new Launch(folder, exitCode, output, String.join("\n", others));
  }

  /** Asserts a silent success that printed this. */
  Launch printed(String expected) {
    assertEquals("", errors);
    assertEquals(0, exitCode);
    assertEquals(expected.strip(), output.strip());
    return this;
  }

  Report report() throws IOException {
    Report report = Report.read(folder.resolve("report.json"));
    assertFalse(report.text().contains(Cause.INTERNAL_ERROR.code()), report.text());
    return report;
  }

  List<Remark> remarks(String method) throws IOException {
    return report().remarks().stream().filter(remark -> remark.method().equals(method)).toList();
  }

  /** Asserts that a kernel ran in the method. */
  Launch ran(String method) throws IOException {
    assertTrue(remarks(method).stream().anyMatch(remark -> remark.runs() > 0), report().text());
    return this;
  }
}
