package dev.loopopt.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.ir.Routine;
import dev.loopopt.ir.text.Parser;
import dev.loopopt.profile.Behaviour;
import dev.loopopt.x86.machine.Features;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What measured branches and trip counts do to the layout and the spills. */
class ProfileGuidanceTest {
  private static final String BRANCH =
      """
      routine f(a: int[], n: int) {
        for i in 0 .. n @1 {
          v: int = load a[i]
          if v < 0 @2 {
            store a[i] = v * v
          }
        }
      }
      """;

  @Test
  void aRareArmFollowsTheReturn() {
    String usual = listing(BRANCH, Behaviour.UNKNOWN);
    String rare = listing(BRANCH, new Behaviour(Map.of(), Map.of(2, 0.01)));
    assertTrue(usual.indexOf("imul") < usual.indexOf("ret"), usual);
    assertTrue(rare.indexOf("imul") > rare.indexOf("ret"), rare);
  }

  @Test
  void theLongerLoopKeepsItsRegisters() {
    // Sixteen values live through both loops. The first loop adds to half of them, and the second
    // multiplies the others.
    String code =
        """
        routine f(a: int[], n: int) {
          %s = for t in 0 .. n carry (%s) @1 {
            %s = for i in 0 .. n carry (%s) @2 {
              yield %s
            }
            %s = for j in 0 .. n carry (%s) @3 {
              yield %s
            }
            yield %s
          }
          yield %s
        }
        """
            .formatted(
                each("x#: int, y#: int"),
                each("p#: int = n, q#: int = n"),
                each("r#: int"),
                each("u#: int = p#"),
                each("u# + i"),
                each("s#: int"),
                each("w#: int = q#"),
                each("w# * j"),
                each("r#, s#"),
                each("(x# ^ y#)").replace(",", " ^"));
    String firstIsLong = listing(code, new Behaviour(Map.of(2, 1000.0, 3, 2.0), Map.of()));
    String secondIsLong = listing(code, new Behaviour(Map.of(2, 2.0, 3, 1000.0), Map.of()));
    assertEquals(0, stackAccessesAround("imul", secondIsLong), secondIsLong);
    assertTrue(stackAccessesAround("imul", firstIsLong) > 0, firstIsLong);
  }

  private static String each(String template) {
    return IntStream.range(0, 8)
        .mapToObj(k -> template.replace("#", String.valueOf(k)))
        .collect(Collectors.joining(", "));
  }

  private static long stackAccessesAround(String mnemonic, String listing) {
    return listing
        .substring(listing.indexOf(mnemonic), listing.lastIndexOf(mnemonic))
        .lines()
        .filter(line -> line.contains("[rsp"))
        .count();
  }

  private static String listing(String text, Behaviour behaviour) {
    Routine parsed = Parser.parse(text);
    return new X86Target(Features.AVX2)
        .translate(Machine.routine(parsed.params(), parsed.body()), behaviour)
        .disassemble();
  }
}
