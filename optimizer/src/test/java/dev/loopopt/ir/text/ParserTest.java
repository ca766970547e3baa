package dev.loopopt.ir.text;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import java.util.List;
import org.junit.jupiter.api.Test;

class ParserTest {
  private static final String EVERYTHING =
      """
      native routine g(a: double[], n: int) exact {
        v: doublex4 = load a[n] when first_lanes(boolx4: n) @3
        store a[0] = v * const(doublex4: -1.5E-7)
      }

      routine f(a: double[], n: int, o: "some/Class") {
        check !(o == null("some/Class")) else throw "a \\"null\\" object" @2
        count: long = get "some/Class.count": long of o
        put "some/Class.rate": float = const(float: 2143289344)
        call g(a, n - (n - -2147483648))
        $1 = count * 3L + 1L
        t: long = let $1 ^ $1
        r: bool = for i in 0 .. n step 2 carry (flag: bool = false) @9 {
          x: float = if flag {
            call "some/Class.run"(char, int[][]): void virtual(o, const(char: 65535), null(int[][]))
            yield 0.1f
          } else {
            yield convert(float: t)
          }
          break (true) when x < -0.0f
          yield !flag
        }
        yield r
      }
      """;

  @Test
  void readsWhatThePrinterWrites() {
    assertEquals(EVERYTHING, Printer.print(Parser.parse(EVERYTHING)));
  }

  @Test
  void damagedTextGivesOnlySyntaxErrors() {
    int rejected = 0;
    for (int at = 0; at < EVERYTHING.length(); at++) {
      try {
        Parser.parse(EVERYTHING.substring(0, at) + EVERYTHING.substring(at + 1));
      } catch (Parser.SyntaxError error) {
        assertTrue(String.valueOf(error.getMessage()).startsWith("line "));
        rejected++;
      }
    }
    assertTrue(rejected > EVERYTHING.length() / 3);
  }

  @Test
  void refusesTextThatWouldOverflowTheStack() {
    for (String piece : List.of("(", "!", "n + ", "abs(")) {
      String text = "routine f(n: int) { yield " + piece.repeat(20_000);
      assertThrows(Parser.SyntaxError.class, () -> Parser.parse(text));
    }
    String nest = "routine f() { " + "loop { ".repeat(20_000);
    assertThrows(Parser.SyntaxError.class, () -> Parser.parse(nest));
  }

  @Test
  void printsSharedPartsOnce() {
    Expr power = new Var(Prim.INT, "x");
    for (int i = 0; i < 60; i++) {
      power = Exprs.mul(power, power);
    }
    assertTrue(Printer.print(power).length() < 2000);
  }
}
