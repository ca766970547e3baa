package dev.loopopt.ir.text;

import dev.loopopt.ir.Op;
import java.util.Locale;
import java.util.Set;

/** What the {@link Printer} and the parser agree on. */
final class Syntax {
  /** Words that cannot name a variable. */
  static final Set<String> RESERVED =
      Set.of(
          "routine native let load store get put check call if else for loop break yield when step carry of true false null const"
              .split(" ", -1));

  /** Operators, which bind as in Java. */
  enum Infix {
    OR("|", Op.OR, 1),
    XOR("^", Op.XOR, 2),
    AND("&", Op.AND, 3),
    EQ("==", Op.EQ, 4),
    LT("<", Op.LT, 5),
    LE("<=", Op.LE, 5),
    SHL("<<", Op.SHL, 6),
    SHR(">>", Op.SHR, 6),
    USHR(">>>", Op.USHR, 6),
    ADD("+", Op.ADD, 7),
    SUB("-", Op.SUB, 7),
    MUL("*", Op.MUL, 8),
    DIV("/", Op.DIV, 8),
    REM("%", Op.REM, 8);

    /** Binds tighter than every operator. */
    static final int UNARY = 9;

    final String symbol;
    final Op op;
    final int precedence;

    Infix(String symbol, Op op, int precedence) {
      this.symbol = symbol;
      this.op = op;
      this.precedence = precedence;
    }
  }

  private Syntax() {}

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static String quote(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace('\n', ' ') + '"';
  }
}
