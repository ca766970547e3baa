package dev.loopopt.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Remark;
import dev.loopopt.remark.Report;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import programs.Product;

/** A finished JVM that ran in a folder. */
record Launch(Path folder, int exitCode, String output, String errors) {
  static final String JAR = System.getProperty("loopopt.jar");

  /** The JDK under test, which the property {@code jdk} may name. */
  static final Path JDK = Path.of(System.getProperty("jdk", System.getProperty("java.home")));

  private static final int SHOWN_CHARACTERS = 2000;
  private static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

  /** The flag of an agent that also writes the report that {@link #report} reads. */
  static String agent(String options) {
    return "-javaagent:" + JAR + "=report=report.json," + options;
  }

  /** The JDK's feature release, such as 21. */
  static int feature() throws IOException {
    Properties release = new Properties();
    release.load(new StringReader(Files.readString(JDK.resolve("release"))));
    return Integer.parseInt(release.getProperty("JAVA_VERSION").split("\\D", -1)[1]);
  }

  /** The jar or folder that holds a class. */
  static Path origin(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  /** The test programs, and the libraries that hold these classes. */
  static String classPath(Class<?>... libraries) throws URISyntaxException {
    StringBuilder path = new StringBuilder(origin(Product.class).toString());
    for (Class<?> library : libraries) {
      path.append(File.pathSeparator).append(origin(library));
    }
    return path.toString();
  }

  static ProcessBuilder command(Path jdk, Path folder, String... arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.addAll(List.of(jdk.resolve("bin/java").toString(), "-cp", classPath()));
    if (feature() >= 22) {
      command.add(NATIVE_ACCESS);
    }
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).directory(folder.toFile());
  }

  static Launch of(Path folder, String... arguments) throws Exception {
    return on(JDK, folder, arguments);
  }

  static Launch on(Path jdk, Path folder, String... arguments) throws Exception {
    return run(folder, command(jdk, folder, arguments));
  }

  static Launch withoutNativeAccess(Path folder, String... arguments) throws Exception {
    return run(folder, plainCommand(folder, arguments));
  }

  /** Adds no flag but the class path. */
  static ProcessBuilder plainCommand(Path folder, String... arguments) throws Exception {
    ProcessBuilder command = command(JDK, folder, arguments);
    command.command().remove(NATIVE_ACCESS);
    return command;
  }

  private static Launch run(Path folder, ProcessBuilder command) throws Exception {
    Path output = folder.resolve("out");
    Path errors = folder.resolve("err");
    Process process =
        command.redirectOutput(output.toFile()).redirectError(errors.toFile()).start();
    try {
      assertTrue(process.waitFor(20, TimeUnit.MINUTES), "the JVM did not exit");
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
    assertEquals("", errors.substring(0, Math.min(errors.length(), SHOWN_CHARACTERS)));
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
