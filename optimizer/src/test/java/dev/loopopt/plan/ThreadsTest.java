package dev.loopopt.plan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.Interpreter;
import dev.loopopt.ir.Members;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.text.Parser;
import dev.loopopt.ir.text.Printer;
import dev.loopopt.options.Options;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThreadsTest {
  private static final String SUM = "store a[i] = v + 1 \n yield s + v";

  /** The helpers that interpreted kernels have called. */
  private final List<String> called = new ArrayList<>();

  private final Members members =
      new Members() {
        @Override
        public MethodHandle getter(FieldRef field) {
          throw new AssertionError(field);
        }

        @Override
        public MethodHandle setter(FieldRef field) {
          throw new AssertionError(field);
        }

        @Override
        public MethodHandle method(MethodRef method) {
          called.add(method.name());
          try {
            Class<?> owner = Objects.requireNonNull(method.owner().loaded());
            return MethodHandles.lookup()
                .unreflect(
                    Stream.of(owner.getMethods())
                        .filter(known -> known.getName().equals(method.name()))
                        .findAny()
                        .orElseThrow());
          } catch (IllegalAccessException e) {
            throw new AssertionError(e);
          }
        }
      };

  @Test
  void partsGiveTheLoopsResults() {
    Routine loop = loop(SUM);
    Routine kernel = plan(loop, "passes=+parallelize", 100).routine();
    String text = Printer.print(kernel);
    assertTrue(text.contains("team routine"), text);
    assertEquals(text, Printer.print(Parser.parse(text)));
    for (int length : new int[] {0, 1, 2, 33, 300}) {
      assertSameBehaviour(loop, kernel, length);
    }
    assertTrue(called.contains("draw"));
  }

  @Test
  void aKernelForLargeLoopsRunsSmallOnesAlone() {
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
    Routine loop = loop(SUM);
    Plan.Kernel kernel = plan(loop, "", 10_000_000);
    assertTrue(kernel.passes().contains("parallelize"));
    assertSameBehaviour(loop, kernel.routine(), 1000);
    assertFalse(called.contains("tickets"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "store a[i] = s \n yield s + v",
        "yield s * 31 + v",
        "store a[0] = v \n yield s + v",
        "check v < 9 else exit \"found\" \n yield s + v",
        "m: int = loop carry (k: int = v) { break (k) when k == 0 \n yield k >> 1 } \n store a[i] = 1 \n yield s + m"
      })
  void loopsWhoseOrderShowsStaySerial(String rest) {
    Routine loop = loop(rest);
    assertFalse(
        plan(loop, "passes=+parallelize,compile=always", 100).passes().contains("parallelize"));
  }

  @Test
  void buildTimeKernelsUseNoThreads() {
    Options options = Options.parse("threads=2,passes=+parallelize,compile=always");
    Plan plan = Planner.plan(loop(SUM), new Environment(options, null, null, (name, ir) -> {}));
    assertFalse(((Plan.Kernel) plan).passes().contains("parallelize"));
  }

  private void assertSameBehaviour(Routine loop, Routine kernel, int length) {
    int[] original = new Random(length).ints(length).toArray();
    int[] changed = original.clone();
    List<@Nullable Object> expected = new ArrayList<>(List.of(true));
    expected.addAll(Interpreter.run(loop, List.of(original, 0), members));
    assertEquals(expected, Interpreter.run(kernel, List.of(changed, 0), members));
    assertArrayEquals(original, changed);
  }

  private Plan.Kernel plan(Routine loop, String options, int length) {
    Environment.Live live = new Environment.Live(List.of(new int[length], 0), members);
    Options parsed = Options.parse("threads=2," + options);
    return (Plan.Kernel) Planner.plan(loop, new Environment(parsed, null, live, (name, ir) -> {}));
  }

  /** A lifted loop over an array, which ends in the given statements. */
  private static Routine loop(String rest) {
    return Parser.parse(
        """
        routine f(a: int[], start: int) {
          sum: int, end: int = loop carry (s: int = 5, i: int = start) {
            check i < length(a) else exit "the end"
            check 0 <= i else throw "the index"
            v: int = load a[i]
            %s, i + 1
          }
          yield sum, end
        }
        """
            .formatted(rest));
  }
}
