package dev.loopopt.bytecode.lift;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopopt.bytecode.lift.Subject.Mode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Structures random nests of branches, switches, loops, labelled jumps and returns. */
class RandomFlowTest {
  private static final int METHODS = 120;
  private static final long SEED = Long.getLong("seed", 1);

  private final Random random = new Random(SEED);
  private final List<String> labels = new ArrayList<>();
  private int names;
  private boolean inHelper;
  private int method;

  @ParameterizedTest
  @EnumSource(names = {"JAVAC", "ECJ"})
  void liftedLoopsMatchTheOriginals(Dialect dialect, @TempDir Path folder) throws Exception {
    Map<String, byte[]> classes = dialect.compile("Maze", source(), folder);
    Subject original = new Subject("Maze", classes, dialect, Mode.UNTOUCHED);
    Subject subject = new Subject("Maze", classes, dialect, Mode.LIVE);
    int ran = 0;
    for (int i = 0; i < METHODS; i++) {
      assertEquals(original.run("m" + i), subject.run("m" + i), "m" + i);
      ran += subject.outermost("m" + i).get(0).iterations() > 0 ? 1 : 0;
    }
    assertTrue(ran > METHODS / 2, "only " + ran + " lifted loops ran");
  }

  private String source() {
    StringBuilder source =
        new StringBuilder(
            "public class Maze { static int[] d = new int[8]; static volatile int cold;\n");
    for (method = 0; method < METHODS; method++) {
      inHelper = true;
      source.append(
          "static int h%d(int a, int b) { int c = 1; %s return a ^ b ^ c; }\n"
              .formatted(method, block(3)));
      inHelper = false;
      labels.add("root");
      source.append(
          "public static int m%d() { int a = 1, b = 2, c = 3; root: for (int i = 0; i < 9; i++) { a += i; %s } return a * 961 + b * 31 + c; }\n"
              .formatted(method, block(4)));
      labels.clear();
    }
    return source.append("}").toString();
  }

  private String block(int depth) {
    StringBuilder block = new StringBuilder("{ ");
    for (int i = random.nextInt(3); i >= 0; i--) {
      block.append(depth == 0 ? simple() : statement(depth - 1)).append('\n');
    }
    return block.append('}').toString();
  }

  private String statement(int depth) {
    return switch (random.nextInt(10)) {
      case 0 -> "if (%s) %s".formatted(condition(2), block(depth));
      case 1 -> "if (%s) %s else %s".formatted(condition(2), block(depth), block(depth));
      case 2, 3 -> loop(depth);
      case 4 ->
          "switch (%s & 7) { case 0: case 5: %s case 1: %s break; default: %s case 3: %s }"
              .formatted(value(), block(0), block(depth), block(0), block(0));
      case 5, 6 ->
          "if (%s) { %s %s }".formatted(condition(1) + " && " + condition(0), simple(), jump());
      default -> simple();
    };
  }

  private String loop(int depth) {
    String name = "n" + names++;
    labels.add(name);
    String body = block(depth);
    labels.remove(name);
    return switch (random.nextInt(3)) {
      case 0 -> "%1$s: for (int %1$s = 0; %1$s < 3; %1$s++) %2$s".formatted(name, body);
      case 1 ->
          "int %1$s = 0; %1$s: do %2$s while (++%1$s < 3 && %3$s); c += %1$s;"
              .formatted(name, body, condition(1));
      default ->
          "long %1$sLast; int %1$s = 0; %1$s: while ((%1$sLast = a + %1$s++) != 7 && %1$s < 4) %2$s b += %1$sLast;"
              .formatted(name, body);
    };
  }

  private String jump() {
    int kind = random.nextInt(12);
    if (kind == 0) {
      return "cold++;";
    } else if (kind == 1) {
      return "if (b % 5 == 0) throw new IllegalStateException();";
    } else if (labels.isEmpty() || kind < (inHelper ? 6 : 3)) {
      return "return " + value() + ";";
    }
    return (random.nextBoolean() ? "break " : "continue ")
        + labels.get(random.nextInt(labels.size()))
        + ";";
  }

  private String simple() {
    return switch (random.nextInt(6)) {
      case 0 -> "d[%s & 7] = %s;".formatted(local(), value());
      case 1 -> "%s += %s ? %s : %s;".formatted(local(), condition(1), value(), value());
      case 2 ->
          inHelper ? "c++;" : "%s ^= b + h%d(%s, %s);".formatted(local(), method, value(), value());
      default -> "%s = %s * 7 + %s;".formatted(local(), local(), value());
    };
  }

  private String condition(int depth) {
    if (depth == 0 || random.nextInt(3) == 0) {
      return "(%s & %d) %s 1"
          .formatted(
              value(), 1 + random.nextInt(7), List.of("==", "!=", "<", ">").get(random.nextInt(4)));
    }
    return "(%s %s %s)"
        .formatted(condition(depth - 1), random.nextBoolean() ? "&&" : "||", condition(depth - 1));
  }

  private String value() {
    return switch (random.nextInt(8)) {
      case 0, 1 -> "d[" + local() + " & 7]";
      case 2 -> "(" + local() + " += 3)";
      case 3 -> "(" + local() + " >> 2)";
      default -> local();
    };
  }

  private String local() {
    return List.of("a", "b", "c").get(random.nextInt(3));
  }
}
