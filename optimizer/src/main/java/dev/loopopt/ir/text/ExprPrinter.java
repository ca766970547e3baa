package dev.loopopt.ir.text;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Arithmetic;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.ir.text.Syntax.Infix;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** Writes the expressions of one routine, with unique names for variables and for shared parts. */
final class ExprPrinter {
  private final Map<Expr, String> names = new HashMap<>();
  private final Set<String> taken = new HashSet<>(Syntax.RESERVED);
  private final Set<Expr> shared = new HashSet<>();
  private final Consumer<String> definitions;
  private int abbreviations;

  /** {@code definitions} takes the line that names a shared expression, ahead of its first use. */
  ExprPrinter(List<Expr> roots, Consumer<String> definitions) {
    this.definitions = definitions;
    Set<Expr> seen = new HashSet<>();
    noteUses(roots, seen);
    for (Expr expr : Walk.expressions(roots)) {
      noteUses(expr.args(), seen);
    }
  }

  private void noteUses(List<Expr> uses, Set<Expr> seen) {
    for (Expr use : uses) {
      if (!seen.add(use) && use.args().stream().anyMatch(Apply.class::isInstance)) {
        shared.add(use);
      }
    }
  }

  /** {@code wanted} as an identifier that is not yet {@code taken}, and is from now on. */
  static String unique(String wanted, Set<String> taken) {
    String base = wanted.replaceAll("[^A-Za-z0-9_]", "_");
    if (base.isEmpty() || Character.isDigit(base.charAt(0))) {
      base = "_" + base;
    }
    String name = base;
    for (int suffix = 2; !taken.add(name); suffix++) {
      name = base + "_" + suffix;
    }
    return name;
  }

  static String type(Type type) {
    if (type instanceof Type.Array array) {
      return type(array.element()) + "[]";
    }
    return type instanceof Type.Instance named ? Syntax.quote(named.name()) : type.toString();
  }

  String list(List<? extends Expr> exprs) {
    StringJoiner text = new StringJoiner(", ");
    exprs.forEach(expr -> text.add(print(expr)));
    return text.toString();
  }

  String print(Expr expr) {
    return print(expr, 0);
  }

  private String print(Expr expr, int context) {
    if (expr instanceof Const constant) {
      return constant(constant);
    }
    String name = names.get(expr);
    if (name != null) {
      return name;
    }
    if (expr instanceof Var variable) {
      name = unique(variable.name(), taken);
    } else if (shared.contains(expr)) {
      String value = operation((Apply) expr, 0);
      name = "$" + ++abbreviations;
      definitions.accept(name + " = " + value);
    } else {
      return operation((Apply) expr, context);
    }
    names.put(expr, name);
    return name;
  }

  private String operation(Apply apply, int context) {
    for (Infix infix : Infix.values()) {
      if (apply.is(infix.op)) {
        String left = print(apply.arg(0), infix.precedence);
        String text = left + " " + infix.symbol + " " + print(apply.arg(1), infix.precedence + 1);
        return infix.precedence < context ? "(" + text + ")" : text;
      }
    }
    if (apply.is(Op.NOT)) {
      return "!" + print(apply.arg(0), Infix.UNARY);
    }
    boolean implied = apply.type().equals(Exprs.impliedType(apply.op(), apply.args()));
    return apply.op() + "(" + (implied ? "" : type(apply.type()) + ": ") + list(apply.args()) + ")";
  }

  private static String constant(Const constant) {
    Type type = constant.type();
    if (type.isReference()) {
      return "null(" + type(type) + ")";
    }
    double real = type.lane().isFloating() ? Arithmetic.toDouble(type.lane(), constant.bits()) : 0;
    if (!Double.isFinite(real)) {
      return "const(" + type + ": " + constant.bits() + ")";
    }
    String digits = type.lane() == Prim.FLOAT ? Float.toString((float) real) : constant.toString();
    return switch (type instanceof Prim prim ? prim : Prim.BYTE) {
      case BOOL -> constant.bits() != 0 ? "true" : "false";
      case INT, DOUBLE -> digits;
      case LONG -> digits + "L";
      case FLOAT -> digits + "f";
      default -> "const(" + type + ": " + digits + ")";
    };
  }
}
