package dev.loopopt.cli;

import static dev.loopopt.cli.Outcome.loopopt;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Help, mistakes, and the commands that only read. */
class MainTest {
  private static final Path COLUMNS = Fixtures.classes().resolve(Fixtures.COLUMNS);

  @Test
  void helpListsCommandsFlagsAndExitCodes() {
    loopopt("--help").says("optimize", "explain", "compare", "attach", "report", "Exit codes");
    loopopt("optimize", "--help").says("--output", "--fp", "strict or relaxed");
    loopopt().complains(2, "Usage: loopopt");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "optimise                          | 2 | loopopt optimize",
        "optimize a.jar                    | 2 | --output",
        "optimize a.jar -o b --fp=fast     | 2 | strict or relaxed",
        "optimize a.jar -o b --report=r.md | 2 | .txt, .json or .html",
        "explain a.jar --sources=absent    | 2 | --sources absent",
        "compare --runs=0 -- java          | 2 | at least 1",
        "attach self                       | 2 | PID",
        "optimize absent.jar -o b          | 1 | absent.jar: no such file",
        "explain pom.xml                   | 1 | is not a jar",
        "report pom.xml                    | 1 | is not JSON",
        "attach 99999999                   | 1 | there is no process",
      })
  void aMistakeIsNamed(String command, int exitCode, String message) {
    loopopt((Object[]) command.split(" ")).complains(exitCode, message);
  }

  @Test
  void explainSaysWhatBecomesOfEachLoop() {
    loopopt("explain", COLUMNS)
        .says(
            "#sums:18: applied [kernel]", "guard: ", "#main:10: missed", "at line 11", "to change");
  }

  @Test
  void explainDumpsOneMethod() {
    loopopt("explain", COLUMNS, "--dump", "sums").says("after lift", "after kernel", "applied");
    loopopt("explain", COLUMNS, "--dump", "absent").complains(1, "matches no method");
  }

  @Test
  void everyFormatShowsTheSameRecords(@TempDir Path folder) throws IOException {
    Path json = folder.resolve("report.json");
    Path text = folder.resolve("report.txt");
    Path page = folder.resolve("report.html");
    loopopt("explain", COLUMNS, "--report", json).says();
    loopopt("explain", COLUMNS, "--report", text).says();
    assertEquals(Files.readString(text), loopopt("report", json).says("applied").output());
    loopopt("report", json, "-o", page, "--sources", "src/test/java").says();
    assertTrue(Files.readString(page).contains("grid[row][column]"));

    Files.writeString(json, Files.readString(json).replace("\"version\": 1", "\"version\": 2"));
    loopopt("report", json).complains(1, "format version 1");
  }
}
