package dev.loopopt.transform;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Writes random loop nests as IR text. Every access is in range for the {@link #arguments}. */
final class RandomLoops {
  private static final String PROBE = "\"dev/loopopt/transform/Probe";
  private static final int LENGTH = 512;

  private final Random random;
  private final StringBuilder text = new StringBuilder();
  private final boolean members;
  private final boolean checks;
  private final boolean breaks;
  private final boolean aliased;
  private int variables;

  /** {@code lifted} loops may hold checks, and their arrays may be one. */
  RandomLoops(long seed, boolean lifted) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    members = random.nextInt(5) == 0;
    checks = lifted && random.nextBoolean();
    breaks = random.nextInt(3) == 0;
    aliased = lifted;
  }

  List<Object> arguments(long seed) {
    Random values = new Random(seed * 0x9E3779B97F4A7C15L);
    int[] a = values.ints(LENGTH, -9, 9).toArray();
    int[] b = aliased && values.nextBoolean() ? a : values.ints(LENGTH).toArray();
    return List.of(
        a, b, values.nextInt(14) - 1, values.nextInt(9) - 1, values.nextInt(), new Probe());
  }

  String routine() {
    line("routine random(a: int[], b: int[], n: int, m: int, k: int, p: " + PROBE + "\") {");
    List<String> values = new ArrayList<>(List.of("n", "m", "k"));
    for (int i = checks ? 1 : random.nextInt(2); i < 2; i++) {
      loop(values, List.of());
    }
    line("yield " + String.join(", ", values) + " }");
    return text.toString();
  }

  /** A loop that holds checks stores nothing: a check after an effect has no meaning. */
  private void loop(List<String> outer, List<String> around) {
    String index = name();
    List<String> indices = Iterations.concat(around, List.of(index));
    List<String> results = new ArrayList<>();
    List<String> carried = new ArrayList<>();
    List<String> inits = new ArrayList<>();
    boolean counted = random.nextInt(7) != 0;
    for (int i = counted ? random.nextInt(3) : 1 + random.nextInt(2); i > 0; i--) {
      String variable = !counted && carried.isEmpty() ? index : name();
      results.add(name());
      carried.add(variable);
      inits.add(variable + ": int = " + (variable.equals(index) ? "0" : one("0", "1", any(outer))));
    }
    String from = one("0", "0", "0", "1", "m", around.isEmpty() ? "-1" : any(around));
    String to =
        one("n", "n", "n - 1", "m", "3", "6", around.isEmpty() ? "n" : any(around) + " + 1");
    String range = "for " + index + " in " + from + " .. " + to + one("", "", "", "", " step 3");
    line(
        declare(results)
            + (counted ? range : "loop")
            + " carry ("
            + String.join(", ", inits)
            + ") {");
    List<String> values = Iterations.concat(outer, carried);
    values.add(index);
    int exit = counted ? -1 : random.nextInt(2);
    int length = Math.max(exit + 1, random.nextInt(5));
    for (int i = 0; i < length; i++) {
      if (i == exit || (breaks && random.nextInt(5) == 0)) {
        List<String> left = carried.stream().map(own -> one(own, own, any(values))).toList();
        String condition = i == exit ? to + " <= " + index : condition(values, indices);
        line("break (" + String.join(", ", left) + ") when " + condition);
      }
      statement(values, indices, 0);
    }
    List<String> next = new ArrayList<>();
    for (String own : carried) {
      String term = one("2", "k", index, index + " * " + index, any(carried), any(values));
      String other = value(values, indices, 2);
      next.add(
          own.equals(index)
              ? index + " + 1"
              : one(
                  own + " + " + term,
                  own + " + " + term,
                  "max(" + own + ", " + term + ")",
                  term,
                  other));
    }
    line(yielding(next));
    outer.addAll(results);
  }

  private void statement(List<String> values, List<String> indices, int depth) {
    String when = random.nextInt(6) == 0 ? " when " + condition(values, indices) : "";
    String element = one("a", "b") + "[" + address(values, indices) + "]";
    String value = value(values, indices, 2);
    String result = name();
    int choice = random.nextInt(members ? 12 : 9);
    if (choice < 2 && indices.size() < 3 && depth == 0) {
      loop(values, indices);
      return;
    } else if (choice < 4 && depth < 2) {
      line(result + ": int = if " + condition(values, indices) + " {");
      arm(values, indices, depth);
      line("else {");
      arm(values, indices, depth);
    } else if (choice < 7) {
      line(result + ": int = load " + element + when);
    } else if (checks) {
      line(
          "check "
              + one("false", "k < 0 | n < 9", condition(values, indices) + " | m < 3")
              + " else exit");
      return;
    } else if (choice < 9) {
      line("store " + element + " = " + value + when);
      return;
    } else if (choice == 9) {
      line("put " + PROBE + ".value\": int of p = " + value);
      return;
    } else if (choice == 10) {
      line(result + ": int = get " + PROBE + ".value\": int of p");
    } else {
      line(result + ": int = call " + PROBE + ".note\"(int): int virtual(p, " + value + ")");
    }
    values.add(result);
  }

  private void arm(List<String> outer, List<String> indices, int depth) {
    List<String> values = new ArrayList<>(outer);
    for (int i = random.nextInt(3); i > 0; i--) {
      statement(values, indices, depth + 1);
    }
    line(yielding(List.of(value(values, indices, 1))));
  }

  private String address(List<String> values, List<String> indices) {
    String own = indices.get(indices.size() - 1);
    String flat = indices.get(0) + " * n + " + own;
    String masked = "(" + any(values) + " & 3)";
    return one(own, own, own, own + " + 1", "0", own + " * 2", flat, masked, small(indices))
        + " + 64";
  }

  private String small(List<String> indices) {
    String sum = any(indices) + " + " + one("1", "-1", "-2", any(indices));
    return one(
        sum,
        any(indices) + " - " + any(indices),
        "min(max(" + sum + ", 0), n - 1)",
        "abs(" + sum + ")",
        "(" + sum + " + n) % n");
  }

  private String condition(List<String> values, List<String> indices) {
    String relation = one(" < ", " <= ", " == ");
    String plain =
        one(
            one(small(indices), any(indices)) + relation + one("0", "n", "n - 1", "m", "k"),
            any(values) + relation + any(values),
            one("k < 0", "m < 4"));
    return random.nextInt(4) == 0
        ? "(!(" + plain + ")" + one(" & ", " | ") + condition(values, indices) + ")"
        : plain;
  }

  private String value(List<String> values, List<String> indices, int depth) {
    if (depth == 0 || random.nextInt(3) == 0) {
      return one(values.get(values.size() - 1), any(values), any(values), "3");
    }
    String a = value(values, indices, depth - 1);
    String b = value(values, indices, depth - 1);
    return random.nextInt(5) == 0
        ? "select(" + condition(values, indices) + ", " + a + ", " + b + ")"
        : "(" + a + one(" + ", " - ", " * ", " ^ ") + b + ")";
  }

  private static String declare(List<String> results) {
    return results.isEmpty() ? "" : String.join(": int, ", results) + ": int = ";
  }

  private static String yielding(List<String> values) {
    return values.isEmpty() ? "}" : "yield " + String.join(", ", values) + " }";
  }

  private String name() {
    return "v" + variables++;
  }

  private String any(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String one(String... choices) {
    return any(List.of(choices));
  }

  private void line(String line) {
    text.append(line).append('\n');
  }
}
