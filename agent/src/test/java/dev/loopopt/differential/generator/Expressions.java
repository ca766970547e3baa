package dev.loopopt.differential.generator;

import static dev.loopopt.differential.generator.Primitive.BOOLEAN;
import static dev.loopopt.differential.generator.Primitive.DOUBLE;
import static dev.loopopt.differential.generator.Primitive.FLOAT;
import static dev.loopopt.differential.generator.Primitive.INT;
import static dev.loopopt.differential.generator.Primitive.LONG;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills templates with random expressions. In a template, {@code $} is the name of the current
 * type, and these are holes:
 *
 * <pre>
 * #T an expression of the current type   #I #L #F #D one of int, long, float, double
 * #B a condition                         #R a condition that is rarely true
 * #X a leaf of the current type          #V an invariant or a constant
 * #N a constant divisor                  #S a constant shift
 * </pre>
 *
 * Each program draws only a few of the unusual operations: with all of them in every program,
 * almost no loop would vectorize.
 */
final class Expressions {
  private static final Pattern HOLE = Pattern.compile("#[A-Z]");

  private static final List<String> COMMON =
      List.of("(#T + #T)", "(#T - #T)", "(#T * #T)", "(#T * #V)", "(#T + #V)");

  private static final List<String> ANY_TYPE =
      List.of(
          "(-(#T))",
          "Math.abs(#T)",
          "Math.min(#T, #T)",
          "Math.max(#T, #T)",
          "(#B ? #T : #T)",
          "(#B ? #T : #V)",
          "Math.abs(#X - #X)",
          "Math.max(#V, Math.min(#V, #T))",
          "clamp(#T, #V, #V)",
          "square(#T)",
          "(#T / #T)",
          "(#T % #T)",
          "(#T / #N)",
          "(#T % #N)",
          "(($) #I)",
          "(($) #L)",
          "(($) #F)",
          "(($) #D)",
          "(($) $.compare(#T, #T))");

  private static final List<String> INTEGRAL =
      List.of(
          "(#T & #T)",
          "(#T | #T)",
          "(#T ^ #T)",
          "(~#T)",
          "(#T << #S)",
          "(#T >> #S)",
          "(#T >>> #S)",
          "(#T << #I)",
          "(#T >> #I)",
          "(#T >>> #I)",
          "(#T >>> intK0)",
          "(#T & 255)",
          "(#T & 65535)",
          "((#T >> #S) & 15)",
          "(($) (byte) #T)",
          "(($) (short) #T)",
          "(($) (char) #T)",
          "(#T / divisor)",
          "(#T % divisor)",
          "((#T & $.MAX_VALUE) % divisor)",
          "Math.floorMod(#T, ($) divisor)",
          "Math.floorDiv(#T, ($) #N)",
          "((#X + #X + 1) >> 1)",
          "((#X + #X) / 2)",
          "((#X * #X) >> #S)",
          "(#X * #X + #X * #X)",
          "Math.min(255, Math.max(0, #T))",
          "clamp(#X + #X, -32768, 32767)",
          "clamp(#X - #X, -128, 127)",
          "(($) $.bitCount(#T))",
          "(($) $.numberOfLeadingZeros(#T))",
          "(($) $.numberOfTrailingZeros(#T))",
          "(($) $.signum(#T))",
          "$.reverseBytes(#T)",
          "$.reverse(#T)",
          "$.highestOneBit(#T)",
          "$.rotateLeft(#T, #S)",
          "$.rotateRight(#T, #I)",
          "(($) $.compareUnsigned(#T, #T))",
          "Math.addExact(#T, #T)",
          "(#B ? ($) 1 : 0)");

  private static final List<String> FLOATING =
      List.of(
          "(($) Math.sqrt(#T))",
          "(($) Math.sqrt(Math.abs(#T)))",
          "(($) Math.floor(#T))",
          "(($) Math.ceil(#T))",
          "(($) Math.rint(#T))",
          "Math.fma(#T, #T, #T)",
          "Math.signum(#T)",
          "(#T / #V)",
          "(#T * #T + #T)",
          "(#T + 0)",
          "(0 - #T)",
          "(($) Math.round(#T))",
          "(($) Math.exp(#T))",
          "(($) Math.pow(#T, 2))");

  private static final Map<Primitive, List<String>> OWN =
      Map.of(
          INT,
              List.of(
                  "Math.round(#F)",
                  "Float.floatToIntBits(#F)",
                  "((int) (#L >>> 32))",
                  "operator.applyAsInt(#I)",
                  "checked(#I)",
                  "((int) (#I * floatK0))",
                  "((int) Short.reverseBytes((short) #I))"),
          LONG,
              List.of(
                  "Math.round(#D)",
                  "Double.doubleToLongBits(#D)",
                  "(#I & 0xffffffffL)",
                  "((long) #I * #I)",
                  "Math.multiplyHigh(#L, #L)"),
          FLOAT, List.of("Float.intBitsToFloat(#I)"),
          DOUBLE, List.of("Double.longBitsToDouble(#L)"));

  private final Dice dice;
  private final List<Primitive> palette;
  private final Map<Primitive, List<String>> unusual = new EnumMap<>(Primitive.class);

  /** Leaves are read from arrays of the palette's types. */
  Expressions(Dice dice, List<Primitive> palette, int unusualPerType) {
    this.dice = dice;
    this.palette = palette;
    for (Primitive type : List.of(INT, LONG, FLOAT, DOUBLE)) {
      List<String> all = new ArrayList<>(ANY_TYPE);
      all.addAll(type.isFloating() ? FLOATING : INTEGRAL);
      all.addAll(OWN.get(type));
      List<String> drawn = new ArrayList<>(List.of(dice.among(COMMON)));
      for (int i = 0; i < unusualPerType; i++) {
        drawn.add(dice.among(all));
      }
      unusual.put(type, drawn);
    }
  }

  /** Yields the text of an element or a variable of the given type. */
  interface Leaves extends Function<Primitive, String> {}

  /** Fills the holes of a statement. Its {@code @}s take the given statements. */
  Code statement(String template, Primitive type, Leaves leaves, Code... nested) {
    Code filled = fill(template, type, leaves, dice.oneOf(0, 1, 1, 2, 2, 3), nested);
    return new Code("", filled.template(), filled.parts());
  }

  private Code fill(String template, Primitive type, Leaves leaves, int depth, Code... nested) {
    String box =
        type == INT ? "Integer" : type == LONG ? "Long" : type == FLOAT ? "Float" : "Double";
    String typed =
        template.replace("$.", box + ".").replace("$", type.toString()).replace("@", "#Z");
    List<Code> parts = new ArrayList<>();
    int next = 0;
    Matcher hole = HOLE.matcher(typed);
    while (hole.find()) {
      char kind = hole.group().charAt(1);
      parts.add(kind == 'Z' ? nested[next++] : hole(kind, type.promoted(), leaves, depth));
    }
    return new Code(null, hole.replaceAll("@"), parts);
  }

  private Code hole(char kind, Primitive type, Leaves leaves, int depth) {
    return switch (kind) {
      case 'T' -> value(type, leaves, depth);
      case 'I' -> value(INT, leaves, depth);
      case 'L' -> value(LONG, leaves, depth);
      case 'F' -> value(FLOAT, leaves, depth);
      case 'D' -> value(DOUBLE, leaves, depth);
      case 'B' -> condition(leaves, Math.min(depth, 1));
      case 'R' ->
          fill(
                  dice.oneOf(
                      "#X < 0",
                      "#X == 0",
                      "#X > 100",
                      "!(#X > 0)",
                      "#X != #X",
                      "#X == #V",
                      "(#X <= 0 || #X > 120)"),
                  dice.among(palette).promoted(),
                  leaves,
                  0)
              .as(BOOLEAN);
      case 'X' -> leaf(type, leaves);
      case 'V' -> Code.fixed(invariant(type)).as(type);
      case 'N' ->
          Code.fixed(
              dice.oneOf(
                  "2",
                  "3",
                  "7",
                  "8",
                  "10",
                  "255",
                  "1000",
                  "65521",
                  "-1",
                  "-4",
                  "-7",
                  "Integer.MIN_VALUE",
                  "Integer.MAX_VALUE"));
      case 'S' ->
          Code.fixed(
              dice.oneOf("1", "2", "4", "7", "8", "15", "16", "24", "31", "32", "33", "63", "-1"));
      default -> throw new IllegalArgumentException("#" + kind);
    };
  }

  private Code value(Primitive type, Leaves leaves, int depth) {
    if (depth <= 0 || dice.percent(15)) {
      return leaf(type, leaves);
    }
    return fill(dice.among(dice.percent(40) ? COMMON : unusual.get(type)), type, leaves, depth - 1)
        .as(type);
  }

  private Code leaf(Primitive type, Leaves leaves) {
    List<Primitive> fitting = palette.stream().filter(p -> p.promoted() == type).toList();
    Primitive source = dice.among(fitting.isEmpty() || dice.percent(20) ? palette : fitting);
    Code read = Code.fixed(leaves.apply(source));
    if (source == Primitive.BYTE && dice.percent(50)) {
      return type.from(INT, Code.fixed("(@ & 255)", read)).as(type);
    }
    return type.from(source, read).as(type);
  }

  private Code condition(Leaves leaves, int depth) {
    String comparison = dice.oneOf(" < ", " <= ", " > ", " >= ", " == ", " != ", " < ", " > ");
    String template =
        depth > 0 && dice.percent(35)
            ? dice.oneOf(
                "(#B && #B)", "(#B || #B)", "(!#B)", "(#B ^ #B)", "(#B & #B)", "(flag && #B)")
            : dice.percent(6)
                ? dice.oneOf("flag", "(intK0 > 0)", "((#I & 1) == 0)")
                : "(#T" + comparison + dice.oneOf("#T)", "#V)", "50)");
    return fill(
            template, dice.among(palette).promoted(), leaves, depth - (dice.percent(50) ? 1 : 0))
        .as(BOOLEAN);
  }

  private String invariant(Primitive type) {
    if (dice.percent(45)) {
      return type + "K" + dice.between(0, 1);
    }
    String constant =
        switch (type) {
          case INT ->
              dice.oneOf(
                  "0",
                  "1",
                  "-1",
                  "2",
                  "3",
                  "31",
                  "77",
                  "127",
                  "128",
                  "255",
                  "256",
                  "-128",
                  "32767",
                  "65535",
                  "0x9e3779b9",
                  "Integer.MIN_VALUE",
                  "Integer.MAX_VALUE");
          case LONG ->
              dice.oneOf(
                  "0L",
                  "1L",
                  "-1L",
                  "5L",
                  "64L",
                  "0xffffffffL",
                  "1L << 40",
                  "0x9e3779b97f4a7c15L",
                  "Long.MIN_VALUE",
                  "Long.MAX_VALUE");
          default ->
              dice.oneOf("0.0", "-0.0", "1.0", "-1.0", "0.5", "2.0", "0.1", "3.7", "255.0", "1e30")
                  + (type == FLOAT ? "f" : "");
        };
    return "(" + constant + ")";
  }
}
