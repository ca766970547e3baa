package dev.loopopt.options;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  @Test
  void readsEveryOption() {
    Options options =
        Options.parse(
            "native=off,threads=3,fp=relaxed,passes=+jam:-unroll,unroll=3,compile=always,"
                + "report=a=b.json,profile=p,verbose=2,dump=mat*");
    assertEquals(Options.Native.OFF, options.nativeCode());
    assertEquals(List.of(3, 3, 2), List.of(options.threads(), options.unroll(), options.verbose()));
    assertTrue(options.relaxedFloatingPoint() && options.compileAlways());
    assertEquals(Set.of(Pass.JAM), options.forced());
    assertEquals(Set.of(Pass.UNROLL), options.disabled());
    assertEquals(Path.of("a=b.json"), options.report());
    assertEquals(Path.of("p"), options.profile());
    assertTrue(options.dump().matches("any.Class", "matmul"));
    assertFalse(Options.defaults().dump().matches("any.Class", "matmul"));
  }

  @Test
  void selectsClassesAndMethods() {
    Options options = Options.parse("includes=a.*:b.C?#run,excludes=a.*.Old:a.Half#slow*");
    assertTrue(options.selects("a.x.New", "f"));
    assertFalse(options.selects("a.x.y.Old"));
    assertTrue(options.selects("a.Half") && options.selects("a.Half", "fast"));
    assertFalse(options.selects("a.Half", "slowly"));
    assertTrue(options.selects("b.C1") && options.selects("b.C1", "run"));
    assertFalse(options.selects("b.C1", "walk") || options.selects("b.C"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "colour=red|colour",
        "verbose|verbose",
        "verbose=4|0, 1, 2 or 3",
        "unroll=x|auto, 2, 3 or 4",
        "threads=0|threads",
        "passes=jam|+name",
        "passes=+jelly|interchange",
        "report=a.pdf|.json",
        "includes=a::b|includes",
        "fp=strict,fp=relaxed|twice"
      })
  void namesTheFault(String text, String expected) {
    String message =
        assertThrows(IllegalArgumentException.class, () -> Options.parse(text)).toString();
    assertTrue(message.contains(expected), message);
  }

  @Test
  void anyTextGivesOptionsOrOneLine() {
    List<String> pieces =
        List.of(
            "passes",
            "report",
            "threads",
            "includes",
            "=",
            "=",
            ",",
            ":",
            "+",
            "#",
            "*",
            "2",
            "\n",
            "\0",
            ".txt");
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(6), 0, pieces.size()).forEach(k -> text.append(pieces.get(k)));
      try {
        assertTrue(Options.parse(text.toString()).threads() > 0);
      } catch (IllegalArgumentException bad) {
        assertEquals(1, bad.toString().lines().count(), text.toString());
      }
    }
  }

  @Test
  void theManualListsEachOptionWithItsDefault() throws IOException {
    String manual = Files.readString(Path.of("../docs/options.md"));
    for (Option option : Option.values()) {
      String fallback = option.fallback().isEmpty() ? "none" : "`" + option.fallback() + "`";
      assertTrue(manual.contains("| `" + option.key() + "` | " + fallback + " |"), option.key());
    }
  }
}
