package dev.loopopt;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.loopopt.bytecode.Variant;
import dev.loopopt.options.Options;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing retires a kernel made at build time, so its gate must keep out what it would slow. */
class BuildGateTest {
  static final class Oblong {
    private Oblong() {}

    static void multiply(
        double[][] a, double[][] b, double[][] c, int rows, int columns, int depth) {
      for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++) {
          double sum = 0;
          for (int k = 0; k < depth; k++) {
            sum += a[i][k] * b[k][j];
          }
          c[i][j] = sum;
        }
      }
    }
  }

  private static final Method GATE = gate();

  @ParameterizedTest
  @CsvSource({
    "large,                         200,     200, 200,   200, true",
    "tiny,                            3,       3,   3,     3, false",
    "one column,                    400,     400,   1,   400, false",
    "two columns,                  4000,       2,   2,  4000, false",
    "a corner of long matrices, 1000000,      64,  64,    64, false",
  })
  void opensOnlyWhereTheKernelGains(
      String shape, int height, int rows, int columns, int depth, boolean opens) throws Exception {
    double[][] matrix = new double[height][];
    Arrays.fill(matrix, new double[Math.max(columns, depth)]);
    assertEquals(opens, GATE.invoke(null, matrix, matrix, matrix, rows, columns, depth, 0), shape);
  }

  private static Method gate() {
    byte[] original = Variant.AS_COMPILED.of(Oblong.class);
    byte[] rewritten = new Optimizer(Options.defaults()).optimize(original).classFile();
    Method gate =
        Arrays.stream(Variant.define(rewritten, Map.of()).getDeclaredMethods())
            .filter(method -> method.getName().equals("loopopt$gate0"))
            .findAny()
            .orElseThrow();
    gate.setAccessible(true);
    return gate;
  }
}
