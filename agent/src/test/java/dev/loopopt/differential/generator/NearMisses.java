package dev.loopopt.differential.generator;

import static dev.loopopt.differential.generator.Primitive.DOUBLE;
import static dev.loopopt.differential.generator.Primitive.FLOAT;
import static dev.loopopt.differential.generator.Primitive.INT;
import static dev.loopopt.differential.generator.Primitive.LONG;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes textbook nests with a few subscripts, bounds or arrays changed. The originals invite the
 * boldest schedules, and a small change often makes exactly those illegal.
 *
 * <p>{@code <i:a:b>} counts up from a to below b, and {@code <-i:a:b>} down over the same values.
 * {@code A} to {@code D} are matrices, and {@code U} to {@code X} vectors.
 */
final class NearMisses {
  private static final List<String> SQUARE =
      List.of(
          "<i:LO:n>{$ s = 0; <j:LO:m>{s += A[i][j] * U[j];} W[i] = s;}",
          "<i:LO:n>{<j:LO:m>{W[i] += A[j][i] * U[j];}}",
          "<i:LO:n>{W[i] = 0; <j:LO:m>{W[i] += A[i][j] * U[j];} <j:LO:m>{X[j] += A[i][j] * W[i];}}",
          "<i:LO:n>{$ s = U[i]; <j:LO:i>{s -= A[i][j] * W[j];} W[i] = s * A[i][i];}",
          "<j:LO:m>{<i:LO:n>{C[i][j] = A[i][j] + B[j][i];}}",
          "<i:LO:n>{<j:LO:i>{$ v = C[i][j]; C[i][j] = C[j][i]; C[j][i] = v;}}",
          "<j:LO:m>{<i:1:n>{C[i][j] = C[i - 1][j] + A[i][j];}}",
          "<t:0:taps>{<i:1:n>{<j:1:m>{D[i][j] = #V * (C[i][j - 1] + C[i][j + 1] + C[i + 1][j] + C[i"
              + " - 1][j]);}} <i:1:n>{<j:1:m>{C[i][j] = D[i][j] - D[i][j + 1];}}}",
          "<t:0:taps>{<i:1:n>{<j:1:m>{C[i][j] = (C[i - 1][j] + C[i + 1][j] + C[i][j - 1] + C[i][j +"
              + " 1]) / 4;}}}",
          "<i:1:n>{<j:1:m>{C[i][j] = Math.min(Math.min(C[i - 1][j], C[i][j - 1]) + 1, C[i - 1][j -"
              + " 1] + (U[i] == V[j] ? 0 : 1));}}",
          "<i:1:n>{<j:1:m>{C[i][j] = U[i] < V[j] ? C[i - 1][j - 1] + 1 : Math.max(C[i - 1][j],"
              + " C[i][j - 1]); $Acc0 = Math.max($Acc0, C[i][j]);}}",
          "<i:1:n>{<j:1:m>{C[i][j] = A[i][j] + C[i - 1][j] + C[i][j - 1] - C[i - 1][j - 1];}}",
          "<i:1:n>{<j:LO:m>{C[i][j] = j < indices[i] ? C[i - 1][j] : Math.max(C[i - 1][j], C[i -"
              + " 1][j - indices[i]] + U[i]);}}",
          "<i:LO:n>{<-j:indices[i]:m>{W[j] = Math.max(W[j], W[j - indices[i]] + U[i]);}}",
          "<i:LO:n>{$ s = 0; <j:LO:m>{s += U[j] * V[i + m - j];} W[i] = s;}",
          "<i:LO:n>{<j:LO:m>{W[i + j] += U[i] * V[j];}}",
          "<i:LO:n>{$ s = 0; <j:LO:n>{if (i != j) {$ d = U[j] - U[i]; s += d * V[j] / (d * d +"
              + " 1);}} W[i] = s;}",
          "<i:LO:n>{<j:i + 1:n>{$ d = U[j] - U[i]; W[i] += d; W[j] -= d;}}",
          "<i:LO:n>{<j:LO:m>{$ s = 0; <k:-1:2>{s += A[i][Math.min(Math.max(j + k, 0), m - 1)] * U[k"
              + " + 1];} C[i][j] = s;}}",
          "<i:LO:n>{<j:LO:m>{C[i][j] = (j > 0 ? A[i][j - 1] : 0) + (i > 0 ? A[i - 1][j] : 0) + (j <"
              + " m - 1 ? A[i][j + 1] : 0);}}",
          "<i:0:n / 2>{<j:0:m / 2>{$ s = A[2 * i][2 * j]; <k:0:2>{s = Math.max(s, A[2 * i + 1][2 *"
              + " j + k]);} $Flat3[cursor++] = s;}}",
          "<i:LO:n>{<j:LO:m>{C[i][j] = dot($Rows0[i], $Rows1[j], taps);}}",
          "<i:LO:n>{<j:LO:m>{$ s = 0; int c = 0; <k:-2:5>{if (j + k > 4 && j + k < m - taps) {s += A[i][j + k]; c++;}} C[i][j] = s / c;}}",
          "<i:LO:n>{<j:LO:m>{$ s = 0; <k:Math.max(0, j - taps):Math.min(m, j + taps + 1)>{s += A[i][k];} C[i][j] = s;}}",
          "<i:LO:n>{<j:LO:m>{C[i][j] = A[i][j] + 1;} <j:LO:m>{D[i][j] = C[i][j] * B[i][j];}}",
          "<i:LO:n>{if (A[indices[i]][1] > U[i]) {W[i] = V[i];}}",
          "<i:LO:n>{int b = 0; <j:1:m>{if (A[i][j] > A[i][b]) {b = j;}} W[i] = A[i][b]; ints3[i] = b;}",
          "<j:LO:m>{int b = offset0; <i:1:n>{if (Math.abs(A[i][j]) <= Math.abs(A[b][j])) {b = i;}} W[j] = B[b][j];}",
          "<i:LO:n>{int b = i; <j:i + 1:n>{if (W[j] < W[b]) {b = j;}} $ v = W[i]; W[i] = W[b]; W[b] = v;}",
          "<i:LO:n>{int b = -1; <j:LO:m>{if (U[j] > 0 && (b == -1 || A[i][j] < A[i][b])) {b = j;}} ints3[i] = b;}",
          "<i:LO:n>{int c = 0; <j:LO:taps>{if (U[i + j] > V[j]) {break;} c++;} intAcc0 += c;}",
          "<i:LO:n>{int j = 0; while (j < taps && bytes0[i + j] < bytes1[j]) {j++;} if (j == 5 && U[i] > 0) {return i;}}",
          "<i:LO:n>{int o = indices[i]; <j:LO:m>{$ s = 0; <k:0:taps>{if (o + j + k >= $s0.length || o + j + k < 0 || s > 9) {break;} s += U[o + j + k];} C[i][j] = s;}}",
          "<i:LO:n>{<j:LO:m>{$ s = 0; <k:0:taps>{int x = j + indices[k] - 9; if (x >= 0 && x < m) {s += A[i][x];}} C[i][j] = s;}}",
          "<i:LO:n>{if (U[i] > #V) {$ s = 0; <j:LO:m>{s += A[i][j] * V[j];} W[i] = s;}}",
          "<i:LO:n>{if (U[i] == 0) {continue;} <j:LO:m>{W[j] += U[i] * A[i][j];}}",
          "<i:LO:n>{$Acc0 += A[indices[i]][i] > B[i][2] ? U[i] * V[i] : V[i];}",
          "<i:LO:n>{$ s = U[i]; <j:i:i + taps>{s = Math.max(s, V[j]);} W[i] = s;}",
          "<i:LO:n>{<j:LO:m>{C[i][j] = A[i][j] + 1; $Acc0 = Math.max($Acc0, C[taps][j]);}}");

  private static final List<String> CUBIC =
      List.of(
          "<i:LO:n>{<j:LO:m>{$ s = 0; <k:LO:p>{s += A[i][k] * B[k][j];} C[i][j] = s;}}",
          "<i:LO:n>{<j:LO:m>{<k:LO:p>{C[i][j] += A[i][k] * B[k][j];}}}",
          "<i:LO:n>{<j:LO:m>{C[i][j] *= #V;} <k:LO:p>{<j:LO:m>{C[i][j] += #V * A[i][k] *"
              + " B[k][j];}}}",
          "<i:LO:n>{<j:LO:i + 1>{<k:LO:p>{C[i][j] += A[i][k] * A[j][k];}}}",
          "<i:LO:n>{<j:i:n>{C[i][j] = 0; <k:LO:p>{C[i][j] += A[k][i] * A[k][j];} C[i][j] /= 3;"
              + " C[j][i] = C[i][j];}}",
          "<i:LO:n>{<j:LO:i>{<k:LO:j>{C[i][j] -= C[i][k] * C[k][j];} C[i][j] /= C[j][j];}"
              + " <j:i:n>{<k:LO:i>{C[i][j] -= C[i][k] * C[k][j];}}}",
          "<k:LO:n>{<i:k + 1:n>{$ f = C[i][k] / 4096; <j:k:m>{C[i][j] -= f * C[k][j];}}}",
          "<k:LO:p>{<i:LO:n>{<j:LO:m>{C[i][j] += A[i][k] * B[k][j];}}}",
          "<i:LO:n>{int b = 0; $ v = #V; <j:LO:m>{$ s = 0; <k:LO:p>{s += A[i][k] * B[j][k];} if (s < v) {v = s; b = j;}} <k:LO:p>{C[b][k] += A[i][k];}}",
          "<i:LO:n>{<k:LO:p>{$ f = A[i][k]; if (f != 0) {<j:LO:m>{C[i][j] += f * B[k][j];}}}}",
          "<k:LO:n>{<i:LO:n>{if (i == k) {continue;} $ f = C[i][k] / 4096; <j:LO:m>{C[i][j] -= f * C[k][j];}}}",
          "<j:LO:m>{<i:LO:n>{W[i] = A[i][j];} <i:LO:n - taps>{$ s = 0; <k:0:taps>{s += U[k] * W[i + k];} C[i][j] = s;}}",
          "<k:LO:n>{<i:k + 1:n>{C[i][k] /= 64; <j:k + 1:m>{C[i][j] -= C[i][k] * C[k][j];}}}",
          "<i:LO:n>{<j:LO:i + 1>{$ s = 0; <k:LO:j>{s += C[i][k] * C[j][k];} C[i][j] = (A[i][j] - s)"
              + " / 1000;}}",
          "<j:LO:m>{<-i:LO:n>{$ s = B[i][j]; <k:i + 1:n>{s -= A[i][k] * C[k][j];} C[i][j] = s /"
              + " 1000;}}",
          "<k:LO:n>{<j:k + 1:m>{$ s = 0; <i:k:p>{s += C[i][k] * C[i][j];} s = -s / 100000;"
              + " <i:k:p>{C[i][j] += s * C[i][k];}}}",
          "<k:LO:n>{<i:LO:n>{<j:LO:n>{if (C[i][k] + C[k][j] < C[i][j]) {C[i][j] = C[i][k] +"
              + " C[k][j];}}}}",
          "<i:LO:n>{<j:LO:m>{<k:i + 1:n>{C[i][j] += A[k][i] * C[k][j];} C[i][j] *= #V;}}",
          "<i:LO:n>{<j:LO:m>{$ s = 0; <k:LO:i>{C[k][j] += B[i][j] * A[i][k]; s += B[k][j] *"
              + " A[i][k];} C[i][j] += s;}}",
          "<j:LO:m>{<k:LO:p>{W[k] = B[k][j];} <i:LO:n>{$ s = 0; <k:LO:p>{s += A[i][k] * W[k];}"
              + " C[i][j] = s;}}",
          "<i:LO:n>{<j:LO:m>{D[i][j] = 0; <k:LO:p>{D[i][j] += A[i][k] * B[k][j];}}}"
              + " <i:LO:n>{<j:LO:p>{<k:LO:m>{C[i][j] += D[i][k] * B[k][j];}}}",
          "<i:LO:n>{<j:LO:m>{C[i][j] = dot($Rows0[i], $Rows1[j], p);}}");

  private static final Pattern LOOP = Pattern.compile("<(-?)(\\w):([^:]+):([^>]+)>");
  private static final String SUBSCRIPT = "\\[((?:indices\\[i]|[^\\[\\]])+)]";
  private static final Pattern ELEMENT =
      Pattern.compile("\\b([A-DU-X])" + SUBSCRIPT + "(?:" + SUBSCRIPT + ")?");

  private final Dice dice;
  private final boolean cubic;
  private final boolean flat;

  NearMisses(Dice dice) {
    this.dice = dice;
    cubic = dice.percent(50);
    flat = dice.percent(30);
  }

  int extent() {
    return cubic ? dice.oneOf(72, 72, 72, 160) : dice.oneOf(150, 150, 150, 600);
  }

  Code nest() {
    String text = dice.among(cubic ? CUBIC : SQUARE);
    int changes = dice.oneOf(0, 1, 1, 1, 2);
    for (int i = 0; i < changes; i++) {
      text = dice.percent(25) ? changeLoop(text) : changeElement(text);
    }
    text = text.replace("LO", changes == 0 ? "0" : "1");
    text =
        LOOP.matcher(changes == 0 ? text : text.replace(":1:", ":2:"))
            .replaceAll(NearMisses::header);
    text = ELEMENT.matcher(text).replaceAll(element -> Matcher.quoteReplacement(access(element)));
    Primitive type = dice.oneOf(DOUBLE, DOUBLE, FLOAT, FLOAT, INT, INT, LONG);
    return new Expressions(dice, List.of(type), 0).statement(text, type, leaf -> "0");
  }

  private String changeLoop(String text) {
    MatchResult loop = dice.among(LOOP.matcher(text).results().toList());
    return switch (dice.between(0, 2)) {
      case 0 -> replace(text, loop, 1, loop.group(1).isEmpty() ? "-" : "");
      case 1 -> replace(text, loop, 3, loop.group(3) + dice.oneOf(" + 1", " - 1"));
      default -> replace(text, loop, 4, loop.group(4) + dice.oneOf(" + 1", " - 1"));
    };
  }

  private String changeElement(String text) {
    List<MatchResult> elements = ELEMENT.matcher(text).results().toList();
    MatchResult element = dice.among(elements);
    boolean matrix = element.group(3) != null;
    int subscript = matrix ? dice.between(2, 3) : 2;
    return switch (dice.between(0, matrix ? 4 : 2)) {
      case 0 -> replace(text, element, 1, matrix ? "C" : "W");
      case 1, 2 ->
          replace(
              text,
              element,
              subscript,
              element.group(subscript) + dice.oneOf(" + 1", " - 1", " + 2", " + 5"));
      case 3 -> replace(text, element, subscript, element.group(5 - subscript));
      default ->
          replace(
              text,
              element,
              0,
              element.group(1) + "[" + element.group(3) + "][" + element.group(2) + "]");
    };
  }

  private static String replace(String text, MatchResult match, int group, String replacement) {
    return text.substring(0, match.start(group)) + replacement + text.substring(match.end(group));
  }

  private static String header(MatchResult loop) {
    return loop.group(1).isEmpty()
        ? "for (int $2 = $3; $2 < $4; $2++) "
        : "for (int $2 = $4 - 1; $2 >= $3; $2--) ";
  }

  private String access(MatchResult element) {
    char name = element.group(1).charAt(0);
    if (element.group(3) == null) {
      return "$s" + (name - 'U') + "[" + element.group(2) + "]";
    }
    return (flat ? "$Flat%d[(%s) * width + %s]" : "$Rows%d[%s][%s]")
        .formatted(name - 'A', element.group(2), element.group(3));
  }
}
