package dev.loopopt.differential;

import dev.loopopt.Optimizer;
import dev.loopopt.differential.driver.Driver;
import dev.loopopt.differential.driver.SimulatedBackend;
import dev.loopopt.differential.generator.Program;
import dev.loopopt.options.Options;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Remark;
import dev.loopopt.remark.Report;
import dev.loopopt.vector.NativeBackend;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Programs compiled into one folder, which run together in one JVM. */
final class Batch {
  /**
   * How one program fared.
   *
   * @param fault how it differed from the untouched program, or null
   * @param kernels the remarks of kernels that ran; at build time, where nothing counts runs, of
   *     those that were added
   */
  record Outcome(Program program, String fault, List<Remark> remarks, List<Remark> kernels) {}

  private static final int MAJOR_VERSION_OFFSET = 6;
  private static final short JAVA_5 = 49;

  private final Path folder;
  private final Map<String, Program> programs = new LinkedHashMap<>();
  private final List<String> compileErrors = new ArrayList<>();
  private final List<String> flags;

  /** Programs that do not compile are left out. Every JVM gets the flags. */
  Batch(List<Program> candidates, Path parent, String... flags) throws IOException {
    this.flags = List.of(flags);
    folder = Files.createTempDirectory(parent, "batch");
    for (SourceCompiler compiler : SourceCompiler.values()) {
      Map<Path, String> names = new LinkedHashMap<>();
      for (int i = 0; i < candidates.size(); i++) {
        Program program = candidates.get(i);
        if (program.usesEcj() == (compiler == SourceCompiler.ECJ)) {
          String name = "Case" + i;
          names.put(Files.writeString(folder.resolve(name + ".java"), program.source(name)), name);
          programs.put(name, program);
        }
      }
      compiler
          .compile(List.copyOf(names.keySet()), folder)
          .forEach(
              (source, message) -> {
                programs.remove(names.get(source));
                compileErrors.add(message);
              });
    }
    for (String name : programs.keySet()) {
      if (programs.get(name).isOld()) {
        backdate(classFile(name));
      }
    }
  }

  /** A JVM that crashed leaves no report, and so no remarks. */
  static Map<String, List<Remark>> remarksByClass(Path report) {
    try {
      return Files.exists(report)
          ? Report.read(report).remarks().stream().collect(Collectors.groupingBy(Remark::className))
          : Map.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Describes the first failure inside loopopt, or returns null. */
  static String internalError(List<Remark> remarks) {
    return remarks.stream()
        .filter(remark -> remark.code().equals(Cause.INTERNAL_ERROR.code()))
        .map(remark -> "an internal error: " + remark.detail())
        .findFirst()
        .orElse(null);
  }

  private static void backdate(Path classFile) throws IOException {
    byte[] bytes = Files.readAllBytes(classFile);
    ByteBuffer.wrap(bytes).putShort(MAJOR_VERSION_OFFSET, JAVA_5);
    Files.write(classFile, bytes);
  }

  Path folder() {
    return folder;
  }

  List<String> compileErrors() {
    return compileErrors;
  }

  /** Runs the programs untouched and then optimized. A batch can run once. */
  List<Outcome> run(Configuration configuration) throws IOException {
    if (programs.isEmpty()) {
      return List.of();
    }
    Map<String, String> untouched = logs(configuration.jdk(), flags);
    boolean atBuildTime = configuration == Configuration.BUILD_TIME;
    Path report = folder.resolve("report.json");
    List<String> jvmFlags = new ArrayList<>(flags);
    Map<String, List<Remark>> remarks = new HashMap<>();
    if (atBuildTime) {
      for (String name : programs.keySet()) {
        Options options = Options.parse(configuration.options(programs.get(name).seed()));
        Optimizer.Result result =
            new Optimizer(options).optimize(Files.readAllBytes(classFile(name)));
        if (result.warning() != null) {
          throw new IllegalStateException(programs.get(name).seed() + ": " + result.warning());
        }
        Files.write(classFile(name), result.classFile());
        remarks.put(Program.PACKAGE + "." + name, result.remarks());
      }
    } else {
      jvmFlags.addAll(
          configuration.flags(Program.PACKAGE, report, programs.values().iterator().next().seed()));
    }
    if (configuration == Configuration.SIMULATED) {
      Path services = Files.createDirectories(folder.resolve("META-INF/services"));
      Files.writeString(
          services.resolve(NativeBackend.Provider.class.getName()),
          SimulatedBackend.class.getName());
    }
    Map<String, String> optimized = logs(configuration.jdk(), jvmFlags);
    remarks.putAll(remarksByClass(report));
    List<Outcome> outcomes = new ArrayList<>();
    programs.forEach(
        (name, program) -> {
          List<Remark> own = remarks.getOrDefault(Program.PACKAGE + "." + name, List.of());
          List<Remark> kernels =
              own.stream()
                  .filter(
                      remark ->
                          atBuildTime ? remark.code().equals(Remark.KERNEL) : remark.runs() > 0)
                  .toList();
          String fault = difference(untouched.get(name), optimized.get(name));
          outcomes.add(
              new Outcome(program, fault != null ? fault : internalError(own), own, kernels));
        });
    return outcomes;
  }

  private Path classFile(String name) {
    return folder.resolve(Program.PACKAGE).resolve(name + ".class");
  }

  /** What each program printed. After a crash, a new JVM goes on with the next program. */
  private Map<String, String> logs(Path jdk, List<String> jvmFlags) {
    List<String> names = List.copyOf(programs.keySet());
    Map<String, String> logs = new HashMap<>();
    while (logs.size() < names.size()) {
      Jvm jvm =
          Jvm.run(jdk, folder, jvmFlags, Driver.class, names.subList(logs.size(), names.size()));
      String[] pieces = jvm.output().split("(?m)^" + Driver.END + "\\R", -1);
      for (int i = 0; i < pieces.length - 1; i++) {
        logs.put(names.get(logs.size()), pieces[i]);
      }
      if (!jvm.output().startsWith(Driver.START)) {
        throw new IllegalStateException("the driver did not start: " + jvm);
      }
      if (logs.size() < names.size()) {
        logs.put(
            names.get(logs.size()),
            "the JVM died: "
                + (pieces[pieces.length - 1] + jvm.errors()).replaceAll("[#\\s]+", " "));
      }
    }
    logs.replaceAll((name, log) -> log.replace(Driver.START, "").strip());
    return logs;
  }

  /** Shows the first call that differs, around the first character that does. */
  private static String difference(String expected, String actual) {
    if (expected.equals(actual)) {
      return null;
    }
    if (actual.startsWith("the JVM died")) {
      return actual.substring(0, Math.min(600, actual.length()));
    }
    int at = Arrays.mismatch(expected.toCharArray(), actual.toCharArray());
    String line = expected.substring(expected.lastIndexOf('\n', at - 1) + 1, at);
    String field = line.substring(line.lastIndexOf(';') + 1).replaceFirst("[=:].*", "").strip();
    return "a difference in the call \"%s\", at %s%n  expected ...%s%n  actual   ...%s"
        .formatted(line.replaceFirst(":.*", ""), field, window(expected, at), window(actual, at));
  }

  private static String window(String log, int at) {
    int start = Math.max(log.lastIndexOf('\n', at - 1) + 1, at - 60);
    return log.substring(start, Math.min(log.length(), at + 140)).lines().findFirst().orElse("");
  }
}
