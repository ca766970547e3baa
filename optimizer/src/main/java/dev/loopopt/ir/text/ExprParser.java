package dev.loopopt.ir.text;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.text.Syntax.Infix;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads types and expressions, exactly as written: nothing is folded. */
final class ExprParser {
  private static final int MAX_HEIGHT = 1000;
  private static final int MAX_LANES = 64;
  private static final int MAX_RANK = 255;

  private final Tokens tokens;
  private final Map<String, Expr> names;
  private final Map<Expr, Integer> heights = new HashMap<>();

  ExprParser(Tokens tokens, Map<String, Expr> names) {
    this.tokens = tokens;
    this.names = names;
  }

  /** The class is attached where loopopt's own loader knows it. It is not initialized. */
  static Type.Instance instance(String name) {
    try {
      ClassLoader loader = ExprParser.class.getClassLoader();
      return new Type.Instance(name, Class.forName(name.replace('/', '.'), false, loader));
    } catch (ClassNotFoundException | LinkageError unknown) {
      return new Type.Instance(name, null);
    }
  }

  Type type() {
    Type type = tokens.atString() ? instance(tokens.string()) : numeric();
    for (int rank = 1; tokens.accept("["); rank++) {
      tokens.expect("]");
      if (rank > MAX_RANK) {
        throw tokens.error("an array has at most " + MAX_RANK + " dimensions");
      }
      type = new Type.Array(type);
    }
    return type;
  }

  private Type numeric() {
    for (Prim prim : Prim.values()) {
      for (int lanes = 2; lanes <= MAX_LANES; lanes *= 2) {
        if (tokens.accept(prim + "x" + lanes)) {
          return new Type.Vector(prim, lanes);
        }
      }
    }
    return tokens.oneOf(Prim.values(), "a type");
  }

  Expr expr() {
    return binary(0);
  }

  private Expr binary(int weakest) {
    Expr left = tokens.nested(this::primary);
    for (Infix infix = infix(weakest); infix != null; infix = infix(weakest)) {
      left = apply(infix.op, null, List.of(left, binary(infix.precedence + 1)));
    }
    return left;
  }

  private @Nullable Infix infix(int weakest) {
    for (Infix infix : Infix.values()) {
      if (infix.precedence >= weakest && tokens.accept(infix.symbol)) {
        return infix;
      }
    }
    return null;
  }

  private Expr primary() {
    String word = tokens.peek(0);
    if (tokens.accept("!")) {
      return apply(Op.NOT, null, List.of(binary(Infix.UNARY)));
    }
    if (tokens.accept("true") || tokens.accept("false")) {
      return word.equals("true") ? Const.TRUE : Const.FALSE;
    }
    if (word.equals("-") || Character.isDigit(word.charAt(0))) {
      return number(null);
    }
    if (word.equals("(") || tokens.peek(1).equals("(")) {
      Expr inner = parenthesized();
      tokens.expect(")");
      return inner;
    }
    Expr named = names.get(tokens.take("[$\\w]+", "an expression"));
    if (named == null) {
      throw tokens.error(word + " is not defined");
    }
    return named;
  }

  private Expr parenthesized() {
    if (tokens.accept("(")) {
      return expr();
    }
    if (tokens.accept("null")) {
      tokens.expect("(");
      return Const.zero(type());
    }
    Op op = tokens.accept("const") ? null : tokens.oneOf(Op.values(), "an operation");
    tokens.expect("(");
    Type type = null;
    if (op == null || tokens.atString() || List.of(":", "[").contains(tokens.peek(1))) {
      type = type();
      tokens.expect(":");
    }
    return op == null ? number(type) : apply(op, type, tokens.list(this::expr));
  }

  /** A whole number of a floating-point type gives its raw bits. */
  private Const number(@Nullable Type given) {
    String text = (tokens.accept("-") ? "-" : "") + tokens.take("\\d.*", "a number");
    String digits = text.replaceAll("[Lf]$", "");
    boolean real = text.contains(".") || text.endsWith("f");
    Prim whole = text.endsWith("L") ? Prim.LONG : Prim.INT;
    Type type =
        given != null ? given : text.endsWith("f") ? Prim.FLOAT : real ? Prim.DOUBLE : whole;
    if (type.isReference() || (real && !type.lane().isFloating())) {
      throw tokens.error(text + " is no " + type);
    }
    if (real) {
      boolean single = type.lane() == Prim.FLOAT;
      return Const.floating(type, single ? Float.parseFloat(digits) : Double.parseDouble(digits));
    }
    try {
      return new Const(type, type == Prim.INT ? Integer.parseInt(digits) : Long.parseLong(digits));
    } catch (NumberFormatException tooLarge) {
      throw tokens.error(text + " does not fit " + type);
    }
  }

  private Expr apply(Op op, @Nullable Type type, List<Expr> args) {
    if (op.arity() != Op.VARIADIC && args.size() != op.arity()) {
      throw tokens.error(op + " takes " + op.arity() + " operands, not " + args.size());
    }
    int height = 1;
    for (Expr arg : args) {
      height = Math.max(height, heights.getOrDefault(arg, 0) + 1);
    }
    if (height > MAX_HEIGHT) {
      throw tokens.error("an expression is more than " + MAX_HEIGHT + " operations deep");
    }
    Expr apply = Apply.of(op, type == null ? Exprs.impliedType(op, args) : type, args);
    heights.put(apply, height);
    return apply;
  }
}
