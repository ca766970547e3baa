package dev.loopopt.transform;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Verifier;
import dev.loopopt.ir.text.Parser;
import dev.loopopt.ir.text.Printer;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each file under {@code src/test/resources/ir}. Its comments say what to do:
 *
 * <pre>
 * // pass: +unroll unroll=3    a pass that must fire, as {@link Trial#apply} takes it
 * // declines: +fuse           a pass that must not
 * // expect 2: load a[i]       how often the printed result holds this text
 * // run: #20, #4x5, @0, 7     arguments: random arrays, the first argument again, a number
 * // seen: #20, 7              arguments that the passes see, as under the agent
 * // guarded: #20, 2000000000  arguments that a guard must turn away
 * // error: is not in scope    what the parser or the verifier must say instead
 * </pre>
 */
class IrFilesTest {
  static List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(Path.of("src/test/resources/ir"))) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("files")
  void behavesAsItsCommentsSay(Path file) throws IOException {
    String text = Files.readString(file);
    for (String message : directives(text, "error: ")) {
      RuntimeException thrown =
          assertThrows(RuntimeException.class, () -> Verifier.verify(Parser.parse(text)));
      assertTrue(String.valueOf(thrown.getMessage()).contains(message), thrown::toString);
    }
    if (directives(text, "error: ").isEmpty()) {
      transform(text, Parser.parse(text));
    }
  }

  @Test
  void everyPassFiresInSomeFile() throws IOException {
    List<String> fired = new ArrayList<>();
    for (Path file : files()) {
      for (String command : directives(Files.readString(file), "pass: ")) {
        fired.add(command.replace("+", ""));
      }
    }
    for (Pipeline.Step step : Trial.STEPS) {
      assertTrue(fired.contains(step.pass().label()), step.pass().label());
    }
  }

  private static void transform(String text, Routine routine) {
    Verifier.verify(routine);
    Trial trial = new Trial(routine);
    directives(text, "seen: ").forEach(values -> trial.seeing(arguments(routine, values)));
    for (String command : directives(text, "declines: ")) {
      assertFalse(trial.apply(command), trial::text);
    }
    for (String command : directives(text, "pass: ")) {
      assertTrue(trial.apply(command), command + " did not fire");
    }
    String result = trial.text();
    assertEquals(result, Printer.print(Parser.parse(result)));
    for (String expectation : directives(text, "expect ")) {
      String[] parts = expectation.split(": ", 2);
      long found = Pattern.compile(parts[1], Pattern.LITERAL).matcher(result).results().count();
      assertEquals(Long.parseLong(parts[0]), found, parts[1] + " in\n" + result);
    }
    for (String values : directives(text, "run: ")) {
      assertTrue(trial.assertSameBehaviour(() -> arguments(routine, values)), "a guard failed");
    }
    for (String values : directives(text, "guarded: ")) {
      assertFalse(trial.assertSameBehaviour(() -> arguments(routine, values)), "no guard failed");
    }
  }

  private static List<String> directives(String text, String name) {
    String start = "// " + name;
    return text.lines()
        .filter(line -> line.startsWith(start))
        .map(line -> line.substring(start.length()))
        .toList();
  }

  private static List<Object> arguments(Routine routine, String values) {
    Random random = new Random(1);
    List<Object> arguments = new ArrayList<>();
    for (String value : routine.params().isEmpty() ? new String[0] : values.split(", ", -1)) {
      Type type = routine.params().get(arguments.size()).type();
      arguments.add(
          switch (value.charAt(0)) {
            case '#' -> array(type, List.of(value.substring(1).split("x", -1)), random);
            case '@' -> arguments.get(Integer.parseInt(value.substring(1)));
            default -> type == Prim.BOOL ? Boolean.valueOf(value) : scalar(type, value);
          });
    }
    return arguments;
  }

  private static Object scalar(Type type, String value) {
    if (type.isReference()) {
      return new Probe();
    }
    return type.lane().isFloating() ? (Object) Double.valueOf(value) : (Object) Long.valueOf(value);
  }

  private static Object array(Type type, List<String> lengths, Random random) {
    if (!(type instanceof Type.Array array)) {
      return type == Prim.DOUBLE
          ? (Object) random.nextGaussian()
          : (Object) (byte) random.nextInt();
    }
    int[] shape = lengths.stream().mapToInt(Integer::parseInt).toArray();
    Object filled = Array.newInstance(array.leaf().lane().javaClass(), shape);
    for (int i = 0; i < shape[0]; i++) {
      Array.set(filled, i, array(array.element(), lengths.subList(1, shape.length), random));
    }
    return filled;
  }
}
