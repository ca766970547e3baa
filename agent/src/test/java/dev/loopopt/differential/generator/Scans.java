package dev.loopopt.differential.generator;

import static dev.loopopt.differential.generator.Primitive.BOOLEAN;
import static dev.loopopt.differential.generator.Primitive.INT;
import static dev.loopopt.differential.generator.Primitive.LONG;

import java.util.ArrayList;
import java.util.List;

/** Writes single loops over one-dimensional arrays. */
final class Scans {
  /** Makes a loop that would not end by itself end in an exception. */
  private static final String FENCE = "intAcc3 += ints0[%s];";

  /**
   * A way to write a loop.
   *
   * @param index an expression that stays between zero and about {@code n}
   */
  private record Form(String template, String index) {
    boolean spansArray() {
      return template.contains(".length") || template.contains(" each ");
    }

    boolean allowsContinue() {
      return template.startsWith("for");
    }
  }

  private static final List<Form> FORMS =
      List.of(
          new Form("for (int i = offset0; i < n; i++) {@}", "i"),
          new Form("for (int i = 1; i <= n; ++i) {@}", "i - 1"),
          new Form("for (int i = 0; i < n; i += 2) {@}", "i"),
          new Form("for (int i = 0; i + 2 < n; i += 3) {@}", "i"),
          new Form("for (int i = 0; i < n - 3; i += 4) {@}", "i"),
          new Form("for (int i = n - 1; i >= 0; i--) {@}", "i"),
          new Form("for (int i = n; --i >= 0; ) {@}", "i"),
          new Form("for (int i = n; i-- > 0; ) {@}", "i"),
          new Form("for (int i = n; i > offset1; i -= 2) {@}", "i"),
          new Form("for (int i = 0, left = n; left > 0; left--, i++) {@}", "i"),
          new Form("for (int i = 0, j = n; i < j; i++, j--) {@}", "i"),
          new Form("for (int i = 0; i < n && i < m; i++) {@}", "i"),
          new Form("for (int i = 0; i < $s0.length; i++) {@}", "i"),
          new Form("for (int i = $s1.length - 1; i >= 0; i--) {@}", "i"),
          new Form("for (long i = 0; i < n; i++) {@}", "(int) i"),
          new Form("for (position = 0; position < n; position++) {@}", "position"),
          new Form("position = 0; while (position < n) {@ position++;}", "position"),
          new Form("position = 0; while (position < n && !(#R)) {@ position++;}", "position"),
          new Form("position = 0; do {@} while (++position < n);", "position"),
          new Form(
              "position = 0; while (true) {if (position >= n) {break;} @ position++;}", "position"),
          new Form("position = 0; for ($ each : $s0) {$Acc2 = each; @ position++;}", "position"),
          new Form("for (int i = 0; i != n; i++) {" + FENCE.formatted("i") + "@}", "i"),
          new Form("for (short i = 0; i < n; i++) {" + FENCE.formatted("i") + "@}", "i"),
          new Form("for (int i = 0; i < n; i += stride | 1) {" + FENCE.formatted("i") + "@}", "i"),
          new Form("for (int i = base; i < base + n; i++) {@}", "i - base"),
          // The bound wraps for the largest base.
          new Form("for (int i = base; i < base + n + 3; i += 2) {@}", "i - base"),
          new Form("for (int i = base + n; i > base - 2; i--) {@}", "i - base + 1"),
          new Form(
              "for (int i = base; i <= base + n; i += 2) {" + FENCE.formatted("i - base") + "@}",
              "i - base"),
          new Form(
              "for (int i = base + n; i >= base; i--) {" + FENCE.formatted("i - base") + "@}",
              "i - base"));

  /** Subscripts, with {@code ?} for the index and {@code ~} for a small constant. */
  private static final List<String> SUBSCRIPTS =
      List.of(
          "? + ~",
          "? + ~",
          "? + offset0",
          "? + offset1",
          "offset0 + ?",
          "? + 8 * ~",
          "n - (?)",
          "2 * (?) + ~ % 2",
          "3 * (?) + ~ % 3",
          "4 * (?) + ~",
          "(?) * stride",
          "(?) >> 1",
          "(?) >>> 5",
          "(?) / 8",
          "(?) / 12",
          "(?) % 4",
          "(?) & 7",
          "offset1",
          "~",
          "indices[?]",
          "bytes1[?] & 255",
          "ints1[?] & 15",
          "cursor++");

  private static final List<String> REDUCTIONS =
      List.of(
          "ACC += #T;",
          "ACC += #X * #X;",
          "ACC -= #T;",
          "ACC *= #T;",
          "ACC = Math.min(ACC, #T);",
          "ACC = Math.max(#T, ACC);",
          "if (#B) {ACC += #T;}",
          "if (#B) {intAcc0++;}",
          "if (#B) {ACC = #T;}",
          "ACC = #T;",
          "ACC = #T - ACC;",
          "ACC = ACC * #V + #T;",
          "ACC += #T; $Acc2 += ACC;",
          "{$ v = #T; if (v > ACC) {ACC = v;}}",
          "{$ v = #T; ACC = ACC < v ? ACC : v;}",
          "{$ v = #T; if (v < ACC) {ACC = v; intAcc2 = INDEX;}}",
          "{$ v = #T; if (v >= ACC) {ACC = v; intAcc2 = INDEX;}}",
          "if (#B) {intAcc2 = INDEX;}",
          "booleanAcc0 |= #B;",
          "if (#R) {booleanAcc0 = true;}",
          "$Field0 += #T;",
          "$s2[offset1] += #T;",
          "if ($s0[INDEX] > $s0[cursor]) {cursor = INDEX;}");

  private static final List<String> INTEGRAL_REDUCTIONS =
      List.of(
          "ACC ^= #T;",
          "if (#B) {ACC |= ($) 1 << (INDEX);}",
          "ACC += (#B ? ($) 1 : 0) << (INDEX + offset0 & 63);",
          "ACC |= #T;",
          "ACC &= #T;",
          "ACC = 31 * ACC + #T;",
          "ACC = (ACC << 5) - ACC + #X;",
          "ACC = (ACC ^ #X) * 16777619;",
          "longAcc1 += #T;",
          "byteAcc0 += #T;",
          "shortAcc0 ^= #T;",
          "ACC += Math.abs(#X - #X);",
          "ACC += #B ? 1 : 0;",
          "ACC = ($) ((ACC * 131L + (#X & 255)) % 1000000007L);",
          "ACC = (ACC * 31 + #X) % 1000003;",
          "ACC = (ACC + #X) & 65535;");

  private static final List<String> EXITS =
      List.of(
          "if (#R) {break;}",
          "if (#R) {break;}",
          "if (#R) {return INDEX;}",
          "if (#R) {intAcc2 = INDEX; break;}",
          "if (#R && #B) {return #T;}",
          "if (#R) {throw new IllegalStateException(\"at \" + (INDEX));}");

  private final Dice dice;
  private final List<Primitive> palette;
  private final Expressions expressions;
  private final Form form;
  private final List<String> subscripts = new ArrayList<>();
  private final int inPlacePercent;

  /** The variables in scope that expressions may read, with their types. */
  private final List<Local> locals = new ArrayList<>();

  private record Local(Primitive type, String name) {}

  Scans(Dice dice) {
    this.dice = dice;
    Primitive first = dice.oneOf(Primitive.values());
    first = first == BOOLEAN && dice.percent(70) ? INT : first;
    palette =
        dice.percent(55)
            ? List.of(first)
            : List.of(first, dice.among(List.of(Primitive.values()).subList(1, 8)));
    expressions = new Expressions(dice, palette, dice.between(1, 4));
    form = dice.percent(45) ? new Form("for (int i = 0; i < n; i++) {@}", "i") : dice.among(FORMS);
    for (int count = form.spansArray() ? 0 : dice.oneOf(0, 1, 1, 2); count > 0; count--) {
      subscripts.add(dice.among(SUBSCRIPTS));
    }
    inPlacePercent = dice.oneOf(0, 0, 20, 60);
  }

  Code loop() {
    List<Code> body = new ArrayList<>();
    if (dice.percent(15)) {
      body.add(fill(dice.among(EXITS)));
    }
    body.add(statements(dice.oneOf(1, 1, 1, 2, 2, 3), 2));
    if (dice.percent(4)) {
      body.add(fill(dice.among(EXITS)));
    }
    Code loop =
        expressions.statement(form.template(), palette.get(0), this::read, Code.sequence(body));
    return Code.statement("{@}", loop);
  }

  private Code statements(int count, int depth) {
    List<Code> statements = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      statements.add(statement(depth));
    }
    return Code.sequence(statements);
  }

  private Code statement(int depth) {
    int roll = dice.between(0, depth > 0 ? 99 : 67);
    if (roll < 36) {
      return store(target(dice.among(palette)));
    }
    if (roll < 56) {
      return reduction();
    }
    if (roll < 68) {
      return idiom();
    }
    if (roll < 77) {
      return withLocal(depth);
    }
    if (roll < 84) {
      return fill("if (#B) {@}", statement(depth - 1));
    }
    if (roll < 91) {
      return fill("if (#B) {@} else {@}", statement(depth - 1), statement(depth - 1));
    }
    if (roll < 94) {
      return fill(
          dice.oneOf(
              "switch (#I & 3) {case 0: @ break; case 1: case 2: @ default: @}",
              "switch (#I) {case 1, 50 -> {@} case -1, 1000 -> {@} default -> {@}}"),
          statement(0),
          statement(0),
          statement(0));
    }
    if (roll < 97 && form.allowsContinue()) {
      return fill("if (#B) {continue;} @", statement(depth - 1));
    }
    return fill(
        dice.oneOf(
            "tick();",
            "if (#R) {tick();}",
            "if (#R) {n--;}",
            "if (stopped) {break;}",
            "if (#R) {ints0 = ints1;}"));
  }

  private Code withLocal(int depth) {
    Primitive type = dice.among(palette);
    Local local = new Local(type, "t" + locals.size());
    Code declaration = assignment(type + " " + local.name(), type, "=");
    locals.add(local);
    Code update =
        dice.percent(40)
            ? fill("if (#B) {@}", assignment(local.name(), type, "="))
            : Code.statement("");
    Code uses = statements(dice.between(1, 2), depth - 1);
    locals.remove(local);
    return Code.statement("{@@@}", declaration, update, uses);
  }

  private Code store(Local element) {
    Primitive type = element.type();
    String operator =
        dice.percent(70) || type == BOOLEAN
            ? "="
            : type.isFloating()
                ? dice.oneOf("+=", "-=", "*=", "/=")
                : dice.oneOf("+=", "-=", "*=", "^=", "|=", ">>=", ">>>=");
    return assignment(element.name(), type, operator);
  }

  private Code assignment(String target, Primitive type, String operator) {
    String value = type == BOOLEAN ? "#B" : type == type.promoted() ? "#T" : "($) #T";
    return expressions.statement(target + " " + operator + " " + value + ";", type, this::read);
  }

  private Code reduction() {
    Primitive type = dice.among(palette).promoted();
    type = type == INT && dice.percent(15) ? LONG : type;
    String template =
        dice.among(!type.isFloating() && dice.percent(40) ? INTEGRAL_REDUCTIONS : REDUCTIONS);
    return fill(template.replace("ACC", "$Acc" + dice.between(0, 1)), type);
  }

  /**
   * Compression, recurrences, interleaving and other shapes that chance alone would rarely make.
   */
  private Code idiom() {
    Primitive type = dice.among(palette);
    String anywhere =
        dice.oneOf(
            "if (#B) {$s2[cursor++] = ($) #T;}",
            "if (#B) {ints2[cursor] = INDEX; cursor++;}",
            "if (#B) {$s2[INDEX] = $s1[cursor++];}",
            "$Acc0 += #T; $s2[INDEX] = $Acc0;",
            "$s2[INDEX] = $Acc0; $Acc0 += #X;",
            "{$ v = ($) #X; $s2[INDEX] = ($) (v - $Acc1); $Acc1 = v;}",
            "$s2[INDEX] = $s0[INDEX];",
            "$s2[INDEX] = ($) #V;",
            "if ($s0[INDEX] != $s1[INDEX]) {break;}",
            "$s2[INDEX] = ($) (INDEX);",
            "{$ v = ($) #T; if (v < $s2[INDEX]) {$s2[INDEX] = v;}}",
            "ints2[#I & 63]++;",
            "{int c = 1; for (int k = 2; k < 30; k++) {c *= k | 1;} intAcc0 += c ^ #I;}",
            "{int r = #I; while (true) {intAcc0 += ints0[r & 7]; if (r == 0) {break;} intAcc1 ^= ints1[r & 3]; r >>>= 4;}}",
            "intAcc0 += fold(#I & 7, #I);",
            "intAcc0 += (INDEX) * (INDEX) + offset0;",
            "ints2[INDEX] = #I / divisor;",
            "if (#B) {longs2[(INDEX) >> 6] |= 1L << (INDEX);}",
            "if (#B) {ints2[(INDEX + offset0) >>> 5] |= 1 << (INDEX + offset0);}",
            "if ((bytes1[(offset1 + INDEX) / 8] >> (offset1 + INDEX) % 8 & 1) != 0) {$Acc0 += #X;}",
            "if ($s0[INDEX] <= $s0[cursor]) {cursor = INDEX;}",
            "if (#B && (intAcc2 < 0 || Math.abs($s0[INDEX]) > Math.abs($s0[intAcc2]))) {intAcc2 = INDEX;}",
            "if (#B && (cursor == 0 || $s0[INDEX] < $s0[cursor - 1])) {cursor = INDEX + 1;}",
            "if (#B) {$ v = ($) #X; if (!booleanAcc0 || v < $Acc1) {$Acc1 = v;} booleanAcc0 = true;}",
            "{int k = #I; if (k >= 0 && k < m) {$Acc0 += $s1[k];}}",
            "{int k = INDEX + base + base; if (k >= 0 && k < $s2.length) {$s2[k] = ($) #T;}}",
            "{int k = (INDEX) * divisor + offset0; if (k >= 0 && k < $s1.length) {$s2[INDEX] = $s1[k];}}",
            "{$ v = $s0[INDEX]; if (v > $Acc1) {$Acc1 = v; intAcc2 = INDEX;}}",
            "if (#B) {bytes2[(INDEX) / 8] ^= (byte) (128 >> (INDEX) % 8);}",
            "if ((ints1[(INDEX) >>> 5] & 1 << (INDEX & 31)) != 0) {$Acc0 += #X;}",
            "$s2[(INDEX) / 20] = ($) Math.max($s2[(INDEX) / 20], #T);",
            "if (#B) {booleanAcc0 = !booleanAcc0;} else if (booleanAcc0) {intAcc0++;}",
            "if (#B) {booleanAcc0 = false;} else if (!booleanAcc0) {booleanAcc0 = true; intAcc0++;}",
            "if (#R) {$s2[cursor++] = ($) #V;} $s2[cursor++] = $s0[INDEX];",
            "longs2[INDEX] = longs0[INDEX] / 3600000L % -24L + Math.round(doubles0[INDEX]);",
            "bytes2[INDEX] = (byte) ((bytes0[INDEX] << 8 | bytes1[INDEX] & 255) >> 5);",
            "if (bytes0[INDEX] < 9 || (bytes1[INDEX] & 0xc0) == 0x80) {intAcc0++;}",
            "if (bytes0[INDEX] == (byte) offset0 || (bytes0[INDEX] & 255) > 250) {break;}",
            "$s2[INDEX] = ($) buffer.get(INDEX);",
            "chars2[INDEX] = Character.toUpperCase((char) (#I & 127));",
            "if (Character.isLetterOrDigit(#I % 140)) {intAcc0 += Character.digit(#I & 127, taps + 8);}",
            "$s2[INDEX] = ($) (text.charAt(INDEX) + #X);");
    String withRoom =
        dice.oneOf(
            "$s2[INDEX + 1] += $s2[INDEX];",
            "$s2[INDEX + "
                + dice.between(0, 9)
                + "] = $s0[INDEX]; $s2[INDEX + 4] = ($) ($s1[INDEX] * 3);",
            "$s2[INDEX] = $s0[INDEX + offset0];",
            "intAcc0 += buffer.getInt(4 * (INDEX));",
            "$s2[INDEX] = ($) buffer.getShort(2 * (INDEX));",
            "$s2[INDEX + " + dice.between(1, 70) + "] = ($) ($s2[INDEX] + #T);",
            "$s2[INDEX + offset0] = ($) ($s2[INDEX + offset1] + #V);",
            "$s2[2 * (INDEX)] = ($) #T; $s2[2 * (INDEX) + 1] = ($) #T;",
            "$s2[cursor++] = ($) #T; $s2[cursor++] = ($) #X; $s2[cursor++] = ($) #T;",
            "$s2[4 * (INDEX) + 3] = ($) #X; $s2[4 * (INDEX) + 1] = ($) #T; $s2[4 * (INDEX)] = ($)"
                + " #V; $s2[4 * (INDEX) + 2] = ($) #X;",
            "$s2[INDEX] = ($) ($s0[3 * (INDEX)] + 2 * $s0[3 * (INDEX) + 1] - $s0[3 * (INDEX) +"
                + " 2]);",
            "$s2[INDEX] = ($) ($s0[cursor++] * 256 + $s0[cursor++]);",
            "$s2[INDEX] += $s0[INDEX]; $s2[INDEX + 1] += $s0[INDEX + 1];",
            "{$ v = $s2[INDEX]; $s2[INDEX] = $s2[n - (INDEX)]; $s2[n - (INDEX)] = v;}");
    return fill(
        form.spansArray() || dice.percent(55) ? anywhere : withRoom, type == BOOLEAN ? INT : type);
  }

  private Code fill(String template, Code... nested) {
    return fill(template, dice.among(palette).promoted(), nested);
  }

  private Code fill(String template, Primitive type, Code... nested) {
    return expressions.statement(template.replace("INDEX", form.index()), type, this::read, nested);
  }

  private Local target(Primitive type) {
    return new Local(type, element(type, dice.percent(75) ? 2 : 3));
  }

  private String read(Primitive type) {
    List<Local> visible = locals.stream().filter(local -> local.type() == type).toList();
    if (!visible.isEmpty() && dice.percent(60)) {
      return dice.among(visible).name();
    }
    if (type != BOOLEAN && dice.percent(5)) {
      return dice.percent(75) ? "((" + type + ") (" + form.index() + "))" : type + "Acc0";
    }
    return element(type, dice.percent(inPlacePercent) ? 2 : dice.between(0, 1));
  }

  private String element(Primitive type, int array) {
    String subscript = subscripts.isEmpty() || dice.percent(50) ? "?" : dice.among(subscripts);
    return type
        + "s"
        + array
        + "["
        + subscript.replace("?", form.index()).replace("~", String.valueOf(dice.between(0, 3)))
        + "]";
  }
}
