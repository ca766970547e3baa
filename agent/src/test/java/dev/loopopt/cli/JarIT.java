package dev.loopopt.cli;

import static dev.loopopt.cli.Fixtures.COLUMNS;
import static dev.loopopt.cli.Fixtures.hasKernel;
import static dev.loopopt.cli.Outcome.java;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.loopopt.profile.Profile;
import dev.loopopt.remark.Remark;
import dev.loopopt.remark.Report;
import dev.loopopt.vector.NativeBackend;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built jar, copied out of the checkout, with the programs that it starts and joins. */
class JarIT {
  private static final String MAIN = "programs.cli.Columns";
  private static final String MOODY = "programs.cli.Moody";

  private Path jar;
  private Path classes;
  private Path report;

  @BeforeEach
  void install(@TempDir Path temporary) throws IOException {
    Path folder = Files.createDirectory(temporary.resolve("my tools"));
    jar = Files.copy(Path.of(System.getProperty("loopopt.jar")), folder.resolve("loopopt.jar"));
    classes = folder.resolve("classes");
    report = folder.resolve("report.json");
    Fixtures.copy(COLUMNS, classes);
    Fixtures.copy(Fixtures.MOODY, classes);
  }

  @Test
  void comparePrintsTheRatioAndTheLoops() throws Exception {
    loopopt("compare", "--runs=1", "--compile=always", "--", Outcome.JAVA, "-cp", classes, MAIN)
        .says("speed-up", "Standard output and exit codes agree", "Columns#sums:18: applied");
  }

  @Test
  void compareBlamesTheAgentOnlyForWhatItChanged() throws Exception {
    compare("notices").complains(3, "expected: agent: false", "actual:   agent: true");
    compare("fails").complains(3, "the exit code is 7 instead of 0");
    compare("varies").complains(4, "varies even without the agent", "--ignore-output");
  }

  @Test
  void attachStartsTheAgentInARunningJvm() throws Exception {
    Process program = Outcome.jvm("-cp", classes, MOODY, "waits").start();
    try (BufferedReader output = program.inputReader(UTF_8)) {
      assertEquals("ready", output.readLine());
      loopopt("attach", program.pid(), "--compile=always", "--report", report).says("attached");
      program.getOutputStream().close();
      assertEquals(java("-cp", classes, MAIN).output().strip(), output.readLine());
      assertEquals(0, program.waitFor());
    } finally {
      program.destroyForcibly();
    }
    assertTrue(nest().runs() > 0);
  }

  @Test
  void aProfileChoosesLoopsAndTheAgentStillCompilesThem() throws Exception {
    Path profile = report.resolveSibling("profile.json");
    Profile.of(List.of()).write(profile);
    Outcome.loopopt("optimize", classes, "-o", classes, "--profile", profile).says("0 of 0 loops");
    assertFalse(hasKernel(classes.resolve(COLUMNS)));

    Outcome stock = underAgent("profile=" + profile);
    Outcome.loopopt("optimize", classes, "-o", classes, "--profile", profile).says();
    assertTrue(hasKernel(classes.resolve(COLUMNS)));

    assertEquals(stock, underAgent("passes=+vectorize,report=" + report));
    assertTrue(nest().runs() > 0);
    assertEquals(NativeBackend.find().isEmpty(), nest().backend().equals(Remark.BYTECODE));
  }

  @Test
  void explainShowsMachineCode() throws Exception {
    Outcome outcome = loopopt("explain", classes, "--dump=sums", "--passes=+vectorize");
    outcome.says(NativeBackend.find().isPresent() ? "vaddpd" : "machine code needs");
    assertEquals("", outcome.errors());
  }

  @Test
  void theReportSaysWhereNativeAccessWouldHaveHelped() throws Exception {
    assumeTrue(NativeBackend.leastTarget().isPresent());
    String agent = "-javaagent:" + jar + "=passes=-branch-free,verbose=2,report=" + report;
    Process program = Outcome.jvm(agent, "-cp", Fixtures.classes(), "programs.cli.Vowels").start();
    try (BufferedReader remarks = program.errorReader(UTF_8)) {
      String remark =
          remarks.lines().filter(line -> line.contains("#mask:")).findFirst().orElse("");
      program.getOutputStream().write(0);
      program.getOutputStream().close();
      assertEquals(0, program.waitFor());
      assertTrue(remark.contains("missed [native-access]"), remark);
    } finally {
      program.destroyForcibly();
    }
    assertTrue(Report.read(report).notes().get(0).contains("--enable-native-access"));
  }

  private Outcome loopopt(Object... arguments) throws Exception {
    return java(Stream.concat(Stream.of("-jar", jar), Stream.of(arguments)).toArray());
  }

  private Outcome compare(String mood) throws Exception {
    return loopopt("compare", "--runs=1", Outcome.JAVA, "-cp", classes, MOODY, mood);
  }

  private Outcome underAgent(String option) throws Exception {
    String agent = "-javaagent:" + jar + "=compile=always," + option;
    return java(agent, "--enable-native-access=ALL-UNNAMED", "-cp", classes, MAIN).says();
  }

  private Remark nest() throws IOException {
    return Report.read(report).remarks().stream()
        .filter(remark -> remark.method().equals("sums") && remark.line() == 18)
        .findFirst()
        .orElseThrow();
  }
}
