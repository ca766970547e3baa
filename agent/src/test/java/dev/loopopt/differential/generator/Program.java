package dev.loopopt.differential.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One generated class. Its inputs are public fields whose names tell the driver what to put there,
 * and {@code run()} returns the locals. Only what the body mentions is declared.
 *
 * @param extent the most iterations that one loop should be given
 */
public record Program(long seed, int extent, Code body) {
  public static final String PACKAGE = "generated";

  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final Pattern LOOP = Pattern.compile("\\b(for|while|dot) ?\\(");
  private static final Pattern TYPED_NAME =
      Pattern.compile("([a-z]+?)(s|Flat|Rows|Cube|K|Field|Acc)\\d");
  private static final Pattern INT_NAME =
      Pattern.compile("[nmp]|offset\\d|stride|taps|width|base|divisor");
  private static final Map<String, String> OTHER_INPUTS =
      Map.of(
          "flag",
          "boolean",
          "indices",
          "int[]",
          "text",
          "String",
          "buffer",
          "java.nio.ByteBuffer",
          "operator",
          "java.util.function.IntUnaryOperator");

  private static final Map<String, String> HELPERS =
      Map.of(
          "clamp",
          forEachType(
              "static $ clamp($ x, $ low, $ high) {if (x < low) {return low;} return x > high ?"
                  + " high : x;}"),
          "square",
          forEachType("private static $ square($ x) {return x * x;}"),
          "at",
          forEachType("static $ at($[][] a, int i, int j) {return a[i][j];}"),
          "dot",
          forEachType(
              "static $ dot($[] a, $[] b, int n) {$ s = 0; for (int i = 0; i < n; i++) {s += a[i] *"
                  + " b[i];} return s;}"),
          "checked",
          "static int checked(int x) {if (x == 0) {throw new IllegalArgumentException();}"
              + " return x;}",
          "fold",
          "static int fold(int k, int h) {return k == 0 ? h : fold(k - 1, 31 * h + k);}",
          "tick",
          "public static int ticks; static synchronized void tick() {ticks++;}",
          "stopped",
          "static volatile boolean stopped;");

  public static Program generate(long seed) {
    Dice dice = new Dice(seed);
    if (dice.percent(20)) {
      NearMisses misses = new NearMisses(dice);
      return new Program(seed, misses.extent(), misses.nest());
    }
    if (dice.percent(35)) {
      Nests nests = new Nests(dice);
      return new Program(seed, nests.extent(), nests.nest());
    }
    Scans scans = new Scans(dice);
    Code loop = scans.loop();
    Code body =
        dice.percent(12)
            ? Code.statement("@@", loop, dice.percent(60) ? scans.loop() : new Scans(dice).loop())
            : loop;
    if (dice.percent(8)) {
      body = Code.statement("for (int round = 0; round < taps; round++) {@}", body);
    }
    // A long loop crosses the boundaries between native calls, and overflows narrow sums.
    return new Program(seed, dice.percent(5) ? dice.oneOf(70_000, 600_000) : 600, body);
  }

  public Program with(Code simpler) {
    return new Program(seed, extent, simpler);
  }

  /** The same code with few enough iterations for an interpreter. */
  public Program withSmallInputs() {
    boolean isSingleLoop = LOOP.matcher(body.text()).results().count() == 1;
    return new Program(seed, Math.min(extent, isSingleLoop ? 600 : 24), body);
  }

  public boolean usesEcj() {
    return seed % 4 == 3;
  }

  /** Whether to mark the class as one from before stack maps and {@code invokedynamic}. */
  public boolean isOld() {
    return seed % 8 == 1;
  }

  public String source(String className) {
    Dice style = new Dice(~seed);
    int fieldPercent = style.oneOf(0, 0, 50, 100);
    String modifier = style.oneOf("", "", "static ");
    String text =
        style
            .oneOf(
                "%s",
                "%s",
                "%s",
                "%s",
                "try {%s} catch (RuntimeException e) {return java.util.Arrays.asList(e, LOCALS);}",
                "try {%s} finally {intField1++;}",
                "synchronized (Object.class) {%s}")
            .formatted(body.text());
    boolean inLambda = fieldPercent == 100 && !isOld() && style.percent(30);
    StringBuilder members = new StringBuilder();
    Map<String, String> parameters = new TreeMap<>();
    Map<String, String> locals = new TreeMap<>();
    for (String name :
        new TreeSet<>(WORD.matcher(text).results().map(MatchResult::group).toList())) {
      members.append(HELPERS.getOrDefault(name, ""));
      String type = typeOf(name);
      if (type == null) {
        continue;
      }
      if (name.contains("Acc") || name.equals("cursor") || name.equals("position")) {
        locals.put(name, type);
        continue;
      }
      members.append("public " + modifier + type + " " + name + ";");
      if (!name.contains("Field") && !new Dice(seed + name.hashCode()).percent(fieldPercent)) {
        parameters.put(name, type);
      }
    }
    StringBuilder declarations = new StringBuilder();
    locals.forEach(
        (name, type) -> {
          boolean isInput = name.contains("Acc");
          declarations.append(type + " " + name + " = " + (isInput ? name + "Start;" : "0;"));
          members.append(isInput ? "public " + modifier + type + " " + name + "Start;" : "");
        });
    String statements =
        declarations
            + text
            + "return java.util.Arrays.asList("
            + String.join(", ", locals.keySet())
            + ");";
    statements =
        statements.replace(
            "LOCALS", String.join(", ", locals.isEmpty() ? List.of("0") : locals.keySet()));
    if (inLambda) {
      statements =
          "java.util.function.Supplier<Object> lambda = () -> {"
              + statements
              + "}; return lambda.get();";
    }
    List<String> signature = new ArrayList<>();
    parameters.forEach((name, type) -> signature.add(type + " " + name));
    return layOut(
        "package "
            + PACKAGE
            + "; public class "
            + className
            + " {"
            + "public static final long SEED = "
            + seed
            + "L; public static final int EXTENT = "
            + extent
            + ";"
            + members
            + "public Object run() {return loop("
            + String.join(", ", parameters.keySet())
            + ");}"
            + modifier
            + "Object loop("
            + String.join(", ", signature)
            + ") {"
            + statements
            + "}}");
  }

  /** The type that a name stands for, or null if it is no variable of the program. */
  private static String typeOf(String name) {
    Matcher typed = TYPED_NAME.matcher(name);
    if (typed.matches()) {
      return typed.group(1)
          + switch (typed.group(2)) {
            case "s", "Flat" -> "[]";
            case "Rows" -> "[][]";
            case "Cube" -> "[][][]";
            default -> "";
          };
    }
    boolean isInt =
        INT_NAME.matcher(name).matches() || name.equals("cursor") || name.equals("position");
    return isInt ? "int" : OTHER_INPUTS.get(name);
  }

  private static String forEachType(String method) {
    return String.join(
        "",
        List.of("int", "long", "float", "double").stream()
            .map(type -> method.replace("$", type))
            .toList());
  }

  /** Gives each statement a line of its own, so that stack traces tell them apart. */
  private static String layOut(String source) {
    StringBuilder lines = new StringBuilder();
    StringBuilder line = new StringBuilder();
    int braces = 0;
    int parentheses = 0;
    for (int i = 0; i < source.length(); i++) {
      char c = source.charAt(i);
      line.append(c);
      parentheses += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (parentheses == 0 && (c == ';' || c == '{' || c == '}')) {
        braces -= c == '}' ? 1 : 0;
        lines.append("  ".repeat(braces)).append(line.toString().strip()).append('\n');
        braces += c == '{' ? 1 : 0;
        line.setLength(0);
      }
    }
    return lines.toString();
  }
}
