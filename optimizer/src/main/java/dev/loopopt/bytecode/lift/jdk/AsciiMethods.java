package dev.loopopt.bytecode.lift.jdk;

import static dev.loopopt.ir.Exprs.add;
import static dev.loopopt.ir.Exprs.and;
import static dev.loopopt.ir.Exprs.between;
import static dev.loopopt.ir.Exprs.lt;
import static dev.loopopt.ir.Exprs.or;
import static dev.loopopt.ir.Exprs.select;

import dev.loopopt.bytecode.lift.structure.Graph;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Stmt.Check.Reason;
import org.jspecify.annotations.Nullable;

/**
 * The methods of {@code Character} that consult Unicode's tables, for the ASCII characters, which
 * no version of Unicode changes. Any other character goes to the original code.
 */
final class AsciiMethods {
  private AsciiMethods() {}

  /** Null if there is no model. {@code last} is the last argument. */
  static @Nullable Expr call(Graph graph, String name, Expr c, Expr last) {
    Expr digit = between(c, '0', '9');
    Expr upper = between(c, 'A', 'Z');
    Expr lower = between(c, 'a', 'z');
    Expr result =
        switch (name) {
          case "isDigit" -> digit;
          case "isUpperCase" -> upper;
          case "isLowerCase" -> lower;
          case "isLetter", "isAlphabetic" -> or(upper, lower);
          case "isLetterOrDigit" -> or(digit, or(upper, lower));
          case "isWhitespace" -> or(between(c, '\t', '\r'), between(c, 0x1c, ' '));
          case "toLowerCase" -> select(upper, add(c, 'a' - 'A'), c);
          case "toUpperCase" -> select(lower, add(c, 'A' - 'a'), c);
          case "digit" -> {
            Expr value = select(digit, add(c, -'0'), add(or(c, Const.of('a' - 'A')), 10 - 'a'));
            Expr isRadix = between(last, Character.MIN_RADIX, Character.MAX_RADIX);
            yield select(
                and(and(isRadix, or(digit, or(upper, lower))), lt(value, last)),
                value,
                Const.of(-1));
          }
          default -> null;
        };
    if (result != null) {
      graph.check(between(c, 0, 0x7f), Reason.UNSUPPORTED, "Character." + name + " beyond ASCII");
    }
    return result;
  }
}
