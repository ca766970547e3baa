package dev.loopopt.differential.generator;

import static dev.loopopt.differential.generator.Primitive.BYTE;
import static dev.loopopt.differential.generator.Primitive.DOUBLE;
import static dev.loopopt.differential.generator.Primitive.FLOAT;
import static dev.loopopt.differential.generator.Primitive.INT;
import static dev.loopopt.differential.generator.Primitive.LONG;
import static dev.loopopt.differential.generator.Primitive.SHORT;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Writes loop nests over rows, cubes and flat matrices. Arrays 0 and 1 are inputs and arrays 2 and
 * 3 outputs; a nest has dependences as far as it also reads its outputs.
 */
final class Nests {
  private static final List<String> NAMES = List.of("i", "j", "k");

  private final Dice dice;
  private final Primitive element;
  private final Expressions expressions;
  private final int flatPercent;
  private final int inPlacePercent;
  private final int triangularPercent;
  private final int shiftPercent;
  private final int statefulPercent;
  private final boolean mixedTypes;
  private final boolean cubes;
  private final boolean throughAccessor;
  private final String rowLength;
  private final int depth;

  /** The counters of the enclosing loops, outermost first. */
  private final List<String> counters = new ArrayList<>();

  /** Expressions in scope, of the element type, that may be read besides arrays. */
  private final List<String> locals = new ArrayList<>();

  /** The counters of enclosing short loops, which are added to subscripts. */
  private final List<String> windows = new ArrayList<>();

  Nests(Dice dice) {
    this.dice = dice;
    element =
        dice.oneOf(DOUBLE, DOUBLE, DOUBLE, FLOAT, FLOAT, FLOAT, INT, INT, INT, LONG, SHORT, BYTE);
    expressions = new Expressions(dice, List.of(element), dice.oneOf(0, 0, 1, 2));
    flatPercent = dice.oneOf(0, 0, 0, 100, 100, 50);
    inPlacePercent = dice.oneOf(0, 0, 0, 15, 50, 100);
    triangularPercent = dice.oneOf(0, 0, 30, 80);
    shiftPercent = dice.oneOf(0, 0, 20, 60);
    statefulPercent = dice.oneOf(0, 0, 25, 60);
    mixedTypes = dice.percent(15);
    cubes = flatPercent == 0 && dice.percent(15);
    throughAccessor = element == element.promoted() && dice.percent(12);
    rowLength = dice.oneOf("width", "width", "width", "n");
    depth = cubes ? 3 : dice.oneOf(2, 2, 3, 3, 3);
  }

  /** The most iterations of one loop that keep a call short. */
  int extent() {
    return cubes ? 36 : depth == 2 ? 150 : dice.percent(8) ? 150 : 72;
  }

  Code nest() {
    Code nest = dice.percent(15) ? Code.statement("@@", level(), level()) : level();
    return dice.percent(10)
        ? Code.statement("for (int step = 0; step < taps; step++) {@}", nest)
        : nest;
  }

  /** A loop, with all the levels that remain inside it. */
  private Code level() {
    int remaining = depth - counters.size();
    if (remaining == 1 && dice.percent(50)) {
      return reduction();
    }
    if (remaining == 2 && depth == 3 && dice.percent(8)) {
      return nearest();
    }
    return loop(remaining == 1 ? this::innermost : this::imperfect);
  }

  private Code imperfect() {
    List<Code> body = new ArrayList<>();
    if (dice.percent(20)) {
      body.add(store());
    }
    if (dice.percent(4)) {
      body.add(oddity());
    }
    if (dice.percent(15)) {
      body.add(loop(this::store));
    }
    if (dice.percent(statefulPercent)) {
      body.add(state());
    }
    Code inner = dice.percent(20) ? hoisted() : level();
    body.add(
        dice.percent(8)
            ? fill(
                dice.oneOf(
                    "if (#B) {@}",
                    "if (flag) {@}",
                    "if (" + last() + " % 3 != 0) {@}",
                    "if (" + last() + " > offset0) {@}"),
                inner)
            : inner);
    if (dice.percent(statefulPercent)) {
      body.add(state());
    }
    if (dice.percent(20)) {
      body.add(store());
    }
    return Code.sequence(body);
  }

  /** The next level, below a row or an element that the author read ahead of it. */
  private Code hoisted() {
    String name = "held" + counters.size();
    boolean row = flatPercent == 0 && dice.percent(50);
    String declaration =
        row
            ? "$[] " + name + " = $Rows" + source() + "[" + last() + "];"
            : "$ " + name + " = ($) #X;";
    Code first = expressions.statement(declaration, element, this::read);
    locals.add(row ? name + "[?]" : name);
    Code inner = level();
    locals.remove(locals.size() - 1);
    return Code.statement("{@@}", first, inner);
  }

  private Code innermost() {
    if (dice.percent(statefulPercent)) {
      return dice.percent(50)
          ? Code.statement("@@", store(), state())
          : Code.statement("@@", state(), store());
    }
    int roll = dice.between(0, 99);
    if (roll < 55) {
      return store();
    }
    if (roll < 65) {
      return Code.statement("@@", store(), store());
    }
    if (roll < 72) {
      return fill("if (#B) {@}", store());
    }
    if (roll < 76) {
      return fill("if (i == " + last() + ") {@} else {@}", store(), store());
    }
    if (roll < 80) {
      return fill("{$ v = #T; if (v < CELL) {CELL = ($$) v;}}".replace("CELL", cell(2, counters)));
    }
    if (roll < 83) {
      return fill("@ $Acc0 " + dice.oneOf("+= #T;", "= Math.max($Acc0, #T);"), store());
    }
    if (roll < 85) {
      return Code.statement("@@", oddity(), store());
    }
    if (roll < 95 && depth == 2) {
      return window();
    }
    return depth == 2 ? escape() : store();
  }

  /** Folds an inner loop into a local, and stores that. */
  private Code reduction() {
    Code inner =
        loop(
            () ->
                fill(
                    dice.oneOf(
                        "sum += #X * #X;",
                        "sum += #X * #X;",
                        "sum -= #X * #X;",
                        "sum += #T;",
                        "{$ gap = #X - #X; sum += gap * gap;}",
                        "sum = Math.max(sum, #T);",
                        "if (#B) {sum += #T;}",
                        "sum += #X * #X; other += #T;",
                        "sum = sum * #V + #X;",
                        "if (i == " + last() + ") {continue;} sum += #T;",
                        "{$ v = #T; if (v < sum) {sum = v; other = " + last() + ";}}",
                        "sum += #X * #X; " + cell(3, counters) + " += #X;")));
    String result =
        dice.oneOf(
            "sum", "sum", "sum + other", "sum * #V + #X", "(#X - sum) / #N", "Math.max(sum, 0)");
    return fill(
        "{$ sum = "
            + dice.oneOf("0", "0", "#V", "#X")
            + "; $ other = 0; @ "
            + cell(2, counters)
            + dice.oneOf(" = ", " = ", " += ")
            + "($$) ("
            + result
            + ");}",
        inner);
  }

  /** A running best, with its index, over sums. */
  private Code nearest() {
    Code search =
        loop(
            () ->
                fill(
                    "$ sum = 0; @ if (sum "
                        + dice.oneOf("<", "<=", ">")
                        + " best) {best = sum; at = j;}",
                    loop(() -> fill("{$ gap = #X - #X; sum += gap * gap;}"))));
    return fill(
        "{$ best = "
            + dice.oneOf("#V", "$.MAX_VALUE")
            + "; int at = -1; @ ints3[i] = at; $$s2[i] = ($$) best;}",
        search);
  }

  /** A convolution or a pooling over a short loop or two. */
  private Code window() {
    String bound = dice.oneOf("taps", "3");
    boolean square = dice.percent(50);
    String target = cell(2, counters);
    windows.addAll(square ? List.of("dy", "dx") : List.of("dx"));
    Code step =
        fill(
            dice.oneOf(
                "sum += #X * $$s1[" + (square ? "dy * " + bound + " + dx" : "dx") + "];",
                "sum = Math.max(sum, #X);",
                "sum += #T;"));
    windows.clear();
    String loops = "for (int dx = 0; dx < BOUND; dx++) {@}";
    loops = square ? "for (int dy = 0; dy < BOUND; dy++) {" + loops + "}" : loops;
    return fill("{$ sum = 0; " + loops.replace("BOUND", bound) + target + " = ($$) sum;}", step);
  }

  /** An inner loop whose length depends on the data. */
  private Code escape() {
    String loop =
        dice.oneOf(
            "while (count < 12 && z * z < 90) {z = z * z + c; count++;}",
            "for (; count < 9; count++) {z = z * 2 - c; if (z > 100) {break;}}",
            "do {z += c; count++;} while (z < 60 && count < taps);");
    return fill(
        "{$ c = #T; $ z = #X; int count = 0; "
            + loop
            + cell(2, counters)
            + " = ($$) ("
            + dice.oneOf("count", "z + count")
            + ");}");
  }

  /** Changes a scalar that outlives the loop: a total, a last value, a cursor or a field. */
  private Code state() {
    return fill(
        dice.oneOf(
            "$Acc0 += #T;",
            "$Acc0 = #T;",
            "$Acc1 = $Acc0;",
            "$Acc0 = 0;",
            "$Acc1 = Math.max($Acc1, #X);",
            "intAcc2 = 31 * intAcc2 + (int) #X;",
            "longAcc2 += (long) #X;",
            "position = " + last() + ";",
            "if (#B) {position = " + last() + "; intAcc2++;}",
            "$Field0 += #T;",
            "$$s3[0] += #X;",
            "$$s3[" + last() + "] = ($$) $Acc0;",
            "{$ v = #X; if (v > $Acc1) {$Acc1 = v; position = i; intAcc2 = " + last() + ";}}",
            counters.size() < 3 ? "$$Flat3[cursor++] = ($$) #T;" : "cursor += 3;"));
  }

  private Code oddity() {
    return fill(
        dice.oneOf(
            "if (#R) {break;}",
            "if (#R) {continue;}",
            "if (#R) {return i;}",
            "if (#R) {continue outer;}",
            "if (#R) {break outer;}",
            "tick();",
            "if (stopped) {return null;}",
            "{$$[] row = $$Rows2[i]; $$Rows2[i] = $$Rows2[0]; $$Rows2[0] = row;}",
            "$$Flat3[cursor++ & 63] = ($$) #T;",
            "intAcc0 += 100 / (int) #X;"));
  }

  private Code store() {
    String operator =
        counters.size() > 2 && !cubes
            ? dice.oneOf(" += ", " += ", " -= ", " = ")
            : dice.oneOf(" = ", " = ", " += ", " *= ");
    return fill(
        cell(dice.percent(80) ? 2 : 3, counters)
            + operator
            + "($$) "
            + dice.oneOf("#T;", "#T;", "(#X * #X);", "(#X + #X + #X);"));
  }

  private Code loop(Supplier<Code> body) {
    String counter = NAMES.get(counters.size());
    String from = shiftPercent > 0 ? "2" : dice.oneOf("0", "0", "0", "1");
    String to = dice.percent(65) ? List.of("n", "m", "p").get(counters.size()) : "n";
    if (flatPercent == 0 && dice.percent(15)) {
      to =
          element
              + "Rows0"
              + (counters.isEmpty() ? "" : dice.oneOf("[0]", "[i]"))
              + ".length"
              + (shiftPercent > 0 || depth == 2 ? " - 7" : "");
    } else if (!counters.isEmpty() && dice.percent(triangularPercent)) {
      String outer =
          dice.oneOf(
                  "?",
                  "?",
                  "?",
                  "? + 1",
                  "? + 1",
                  "? + 1",
                  "? + 3",
                  "n - ? + 1",
                  "? / 2 + 2",
                  "indices[?] / 2 + 2",
                  "Math.max(2, ? - 4)",
                  "Math.min(m, ? + 5)")
              .replace("?", dice.among(counters));
      if (dice.percent(50)) {
        from = outer;
      } else {
        to = outer;
      }
    }
    String header =
        switch (dice.between(0, 15)) {
          case 0, 1 -> "for (int ? = " + to + " - 1; ? >= " + from + "; ?--)";
          case 2 ->
              "for (int ? = " + from + "; ? <= " + to + " - 1; ? += " + dice.between(1, 2) + ")";
          default -> "for (int ? = " + from + "; ? < " + to + "; ?++)";
        };
    String label = counters.isEmpty() ? "outer: " : "";
    counters.add(counter);
    Code inside = body.get();
    counters.remove(counter);
    return Code.statement(label + header.replace("?", counter) + " {@}", inside);
  }

  /** Here {@code $$} is the arrays' element type, and {@code $} the type of arithmetic on it. */
  private Code fill(String template, Code... nested) {
    return expressions.statement(
        template.replace("$$", element.toString()), element.promoted(), this::read, nested);
  }

  private String last() {
    return counters.get(counters.size() - 1);
  }

  private int source() {
    return dice.percent(inPlacePercent) ? 2 : dice.between(0, 1);
  }

  private String read(Primitive type) {
    if (!locals.isEmpty() && dice.percent(35)) {
      return dice.among(locals).replace("?", last());
    }
    if (dice.percent(statefulPercent / 5)) {
      return "((" + type + ") " + type.promoted() + "Acc" + dice.between(0, 1) + ")";
    }
    if (dice.percent(3)) {
      return "((" + type + ") " + dice.among(counters) + ")";
    }
    List<String> used = new ArrayList<>(counters);
    while (used.size() > 1 && dice.percent(12)) {
      used.remove(dice.between(0, used.size() - 1));
    }
    if (used.size() > 2 && !cubes) {
      used.remove(dice.oneOf(0, 0, 1, 1, 2).intValue());
    }
    if (used.size() == 1 && dice.percent(30)) {
      used.add(dice.among(counters));
    }
    String cell = cell(source(), used);
    if (mixedTypes && dice.percent(50)) {
      return "(("
          + type
          + ") "
          + cell.replaceFirst(type.toString(), dice.oneOf("byte", "int", "float", "double"))
          + ")";
    }
    return throughAccessor && !cell.contains("indices")
        ? cell.replaceFirst("^(\\w+Rows\\d)\\[(.*)]\\[(.*)]$", "at($1, $2, $3)")
        : cell;
  }

  /** An element whose subscripts are some of the given counters, mostly in their order. */
  private String cell(int array, List<String> available) {
    List<String> used = new ArrayList<>(available);
    if (used.size() > 2 && !cubes) {
      used.remove(dice.oneOf(2, 2, 1, 1, 0).intValue());
    }
    if (used.size() > 1 && dice.percent(25)) {
      used.add(used.remove(0));
    }
    for (int at = 0; at < used.size(); at++) {
      int window = windows.size() - used.size() + at;
      String shift =
          window >= 0
              ? " + " + windows.get(window)
              : dice.percent(shiftPercent)
                  ? dice.oneOf(" - 1", " + 1", " - 1", " + 1", " - 2", " + 2")
                  : "";
      used.set(
          at,
          dice.percent(shiftPercent / 10)
              ? dice.oneOf("n + 3 - ?", "? / 2", "indices[?]", "3").replace("?", used.get(at))
              : used.get(at) + shift);
    }
    if (used.size() == 2 && dice.percent(flatPercent)) {
      return element
          + "Flat"
          + array
          + "[("
          + used.get(0)
          + ") * "
          + rowLength
          + " + "
          + used.get(1)
          + "]";
    }
    return element
        + List.of("s", "Rows", "Cube").get(used.size() - 1)
        + array
        + "["
        + String.join("][", used)
        + "]";
  }
}
