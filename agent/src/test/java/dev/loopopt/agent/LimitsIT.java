package dev.loopopt.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.remark.Cause;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Methods past each limit run as they would without the agent, and the report says why. */
class LimitsIT {
  private static final String LOOP = "for (int i = 0; i < n; i++) {%s}";
  private static final Map<String, String> METHODS =
      Map.of(
          "tangled",
          LOOP.formatted(
              repeat(250, k -> "a[i + %d] += b[i] * a[i + %d];".formatted(k, k * 7 % 90))),
          "calls",
          LOOP.formatted("a[i] = twice0(b[i]);"),
          "variables",
          repeat(70, k -> "double v" + k + " = a[" + k + "];")
              + LOOP.formatted("b[i] = 0" + repeat(70, k -> " + v" + k) + ";"),
          "almostTooLongToCompile",
          LOOP.formatted("a[i] += b[i];") + "b[0] += 1;".repeat(1120),
          "almostTooLongToLoad",
          LOOP.formatted("a[i] += b[i];") + "b[0] += 1;".repeat(8170),
          "manyLoops",
          LOOP.formatted("a[i] += b[i];").repeat(250),
          "deep",
          repeat(40, k -> "for (int i%1$d = 0; i%1$d < n / 20; i%1$d++) ".formatted(k))
              + "a[i0 + i39] += b[i5];");

  private static Launch launch;

  @BeforeAll
  static void run(@TempDir Path folder) throws Exception {
    Path source = Files.writeString(folder.resolve("Huge.java"), source());
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertEquals(0, javac.run(System.out, System.err, "--release", "17", source.toString()));
    String expected = Launch.of(folder, "-cp", ".", "Huge").output();
    launch =
        Launch.of(folder, Launch.agent("compile=always"), "-cp", ".", "Huge").printed(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "tangled, too long to plan",
    "calls, instructions",
    "variables, live variables",
    "almostTooLongToCompile, too long to compile",
    "almostTooLongToLoad, too long to compile",
    "manyLoops, loops"
  })
  void aMethodPastALimitIsDeclined(String method, String detail) throws Exception {
    assertTrue(
        launch.remarks(method).stream()
            .anyMatch(r -> r.code().equals(Cause.LIMIT.code()) && r.detail().contains(detail)),
        launch.remarks(method).toString());
  }

  @Test
  void aDeepNestGetsAKernel() throws Exception {
    launch.ran("deep");
  }

  private static String source() {
    StringBuilder methods = new StringBuilder("static double twice11(double x) {return x * x;}");
    methods.append(
        repeat(
            11,
            k ->
                "static double twice%d(double x) {return twice%d(x) + twice%2$d(x + 1);}"
                    .formatted(k, k + 1)));
    StringBuilder main = new StringBuilder("double[] a = new double[300], b = new double[300];");
    METHODS.forEach(
        (name, body) -> {
          methods.append(
              "static void " + name + "(int n, double[] a, double[] b) {" + body + "}\n");
          main.append("java.util.Arrays.fill(a, 0.25); java.util.Arrays.fill(b, 0.5);")
              .append(name + "(20, a, b);")
              .append("System.out.println(java.util.Arrays.deepHashCode(new Object[] {a, b}));");
        });
    return "class Huge {" + methods + "public static void main(String[] args) {" + main + "}}";
  }

  private static String repeat(int count, IntFunction<String> text) {
    return IntStream.range(0, count).mapToObj(text).collect(Collectors.joining());
  }
}
