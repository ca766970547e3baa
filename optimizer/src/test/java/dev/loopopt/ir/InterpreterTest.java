package dev.loopopt.ir;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopopt.ir.text.Parser;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterpreterTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          $v * broadcast(intx4: 2); [[20, 40, 60, 80]]
          compress($v, $odd); [[20, 40, 0, 0]]
          expand($v, $odd); [[0, 10, 0, 20]]
          shuffle(intx2: $v, neg($v), lanes(intx2: 5, -1)); [[-20, 0]]
          permute($v, lanes(intx4: 3, 4, -1, 1)); [[40, 10, 40, 20]]
          mask_bits($odd | first_lanes(boolx4: 1)); [11]
          extract($v, 2); [30]
          reinterpret(longx2: $v); [[85899345930, 171798691870]]
          mul_add_pairs(intx2: convert(shortx4: $v), const(shortx4: -2)); [[-60, -140]]
          sum_abs_diffs(longx2: const(ubytex16: 200), const(ubytex16: 1)); [[1592, 1592]]
          length(null(int[])), row(null(int[][]), 0); [0, null]
          instance_of(s, null("java/lang/CharSequence")), has_class(s, null("java/lang/Object")); [true, false]
          as("java/lang/String": s), as(int[]: s); [text, null]
          """)
  void computes(String expression, String expected) {
    String text =
        "routine f(s: \"java/lang/Object\") { $v = lanes(intx4: 10, 20, 30, 40)"
            + " $odd = $v % const(intx4: 20) == const(intx4: 0) yield ";
    assertEquals(expected, Arrays.deepToString(run(text + expression + "}", "text").toArray()));
  }

  @Test
  void maskedLanesTouchNoMemory() {
    int[] a = {1, 2, 3};
    run(
        """
        routine f(a: int[]) {
          v: intx4 = load a[lanes(intx4: 2, 1, 0, 99)] when first_lanes(boolx4: 3)
          store a[1] = v when first_lanes(boolx4: 2)
        }\
        """,
        a);
    assertArrayEquals(new int[] {1, 3, 2}, a);
    assertThrows(
        IllegalStateException.class, () -> run("routine f(a: int[]) { store a[3] = 0 }", a));
  }

  @Test
  void aFailedCheckEndsTheOutermostLoopAtTheStartOfItsIteration() {
    String text =
        """
        routine f(n: int) {
          check 0 < n else assumption
          r: int = loop carry (i: int = 0) {
            for j in 0 .. i { check j < n else exit }
            yield i + 1
          }
          yield r
        }\
        """;
    assertEquals(List.of(4), run(text, 3));
    assertThrows(Interpreter.CheckFailed.class, () -> run(text, 0));
  }

  @Test
  void callsRoutines() {
    String text =
        """
        native routine twice(x: float) { yield x + x }
        routine f(x: float) { y: float = call twice(x + 1.0f) yield x, y }\
        """;
    assertEquals(List.of(1.5f, 5f), run(text, 1.5f));
  }

  @Test
  void stopsAnEndlessLoopAtItsBudget() {
    Body endless = Parser.parse("routine f() { loop { } }").body();
    assertThrows(Interpreter.OutOfSteps.class, () -> new Interpreter(null).limit(99).run(endless));
  }

  private static List<@Nullable Object> run(String text, Object argument) {
    Routine routine = Parser.parse(text);
    Verifier.verify(routine);
    return Interpreter.run(routine, List.of(argument), null);
  }
}
