package dev.loopopt.ir.text;

import static dev.loopopt.ir.text.ExprPrinter.type;
import static java.util.stream.Collectors.joining;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Writes IR as text. Called routines come first. {@code $1 = ...} only abbreviates an expression
 * that is used again, and {@code @7} is a source line.
 *
 * <pre>
 * routine sum(a: int[], n: int) {
 *   total: int = for i in 0 .. n carry (s: int = 0) @7 {
 *     v: int = load a[i]
 *     yield s + v
 *   }
 *   yield total
 * }
 * </pre>
 */
public final class Printer {
  private final StringBuilder out = new StringBuilder();
  private final Map<Routine, String> routines = new IdentityHashMap<>();
  private final Set<String> routineNames = new HashSet<>(Syntax.RESERVED);
  private ExprPrinter exprs = new ExprPrinter(List.of(), unused -> {});
  private int depth;

  private Printer() {}

  public static String print(Routine routine) {
    Printer printer = new Printer();
    printer.routine(routine);
    return printer.out.toString();
  }

  /** The body as a routine whose parameters are its free variables. */
  public static String print(Body body) {
    return print(new Routine("body", Routine.Backend.BYTECODE, List.copyOf(Walk.free(body)), body));
  }

  /** The expression on one line, after the definitions of its shared parts. */
  public static String print(Expr expr) {
    StringJoiner text = new StringJoiner("; ");
    return text.add(new ExprPrinter(List.of(expr), text::add).print(expr)).toString();
  }

  private void routine(Routine routine) {
    for (Stmt.Call call : Walk.all(routine.body(), Stmt.Call.class)) {
      if (call.callee() instanceof Routine callee && !routines.containsKey(callee)) {
        routine(callee);
        out.append('\n');
      }
    }
    String name = ExprPrinter.unique(routine.name(), routineNames);
    routines.put(routine, name);
    exprs = new ExprPrinter(Walk.roots(routine.body()), this::line);
    String kind =
        routine.backend() == Routine.Backend.BYTECODE ? "" : Syntax.word(routine.backend()) + " ";
    String exact = routine.exactSubscripts() ? " exact" : "";
    line(kind + "routine " + name + "(" + declarations(routine.params()) + ")" + exact + " {");
    body(routine.body());
    line("}");
  }

  private void body(Body body) {
    depth++;
    body.statements().forEach(this::statement);
    if (!body.yields().isEmpty()) {
      line("yield " + exprs.list(body.yields()));
    }
    depth--;
  }

  private void statement(Stmt statement) {
    List<Var> results = statement.results();
    String text =
        (results.isEmpty() ? "" : declarations(results) + " = ")
            + head(statement)
            + (statement.line() == 0 ? "" : " @" + statement.line());
    if (statement.bodies().isEmpty()) {
      line(text);
      return;
    }
    line(text + " {");
    body(statement.bodies().get(0));
    if (statement instanceof Stmt.If branch
        && !(results.isEmpty() && branch.otherwise().statements().isEmpty())) {
      line("} else {");
      body(branch.otherwise());
    }
    line("}");
  }

  private String head(Stmt statement) {
    if (statement instanceof Stmt.Let let) {
      return "let " + exprs.print(let.value());
    } else if (statement instanceof Stmt.Load load) {
      return "load " + element(load) + predicate(load);
    } else if (statement instanceof Stmt.Store store) {
      return "store " + element(store) + " = " + exprs.print(store.value()) + predicate(store);
    } else if (statement instanceof Stmt.GetField get) {
      return "get " + field(get.field(), get.object());
    } else if (statement instanceof Stmt.PutField put) {
      return "put " + field(put.field(), put.object()) + " = " + exprs.print(put.value());
    } else if (statement instanceof Stmt.Check check) {
      String reason = Syntax.word(check.reason()) + " " + Syntax.quote(check.detail());
      return "check " + exprs.print(check.condition()) + " else " + reason;
    } else if (statement instanceof Stmt.Call call) {
      String callee =
          call.callee() instanceof MethodRef method
              ? method(method)
              : routines.getOrDefault(call.callee(), call.callee().name());
      return "call " + callee + "(" + exprs.list(call.args()) + ")";
    } else if (statement instanceof Stmt.If branch) {
      return "if " + exprs.print(branch.condition());
    } else if (statement instanceof Stmt.Break exit) {
      return "break (" + exprs.list(exit.values()) + ") when " + exprs.print(exit.condition());
    }
    return loop((Loop) statement);
  }

  private String loop(Loop loop) {
    Loop.Range range = loop.range();
    String text = "loop";
    if (range != null) {
      text = "for " + exprs.print(range.index()) + " in " + exprs.print(range.from());
      text += " .. " + exprs.print(range.to()) + (range.step() == 1 ? "" : " step " + range.step());
    }
    StringJoiner carried = new StringJoiner(", ", " carry (", ")").setEmptyValue("");
    for (int i = 0; i < loop.carried().size(); i++) {
      carried.add(declaration(loop.carried().get(i)) + " = " + exprs.print(loop.inits().get(i)));
    }
    return text + carried;
  }

  private String element(Stmt.Access access) {
    return exprs.print(access.array()) + "[" + exprs.print(access.index()) + "]";
  }

  private String predicate(Stmt.Access access) {
    return access.when().equals(Const.TRUE) ? "" : " when " + exprs.print(access.when());
  }

  private String field(FieldRef field, @Nullable Expr object) {
    String name = member(field.owner(), field.name()) + ": " + type(field.type());
    return object == null ? name : name + " of " + exprs.print(object);
  }

  private static String method(MethodRef method) {
    String params = method.params().stream().map(ExprPrinter::type).collect(joining(", "));
    Type result = method.result();
    String signature = "(" + params + "): " + (result == null ? "void" : type(result));
    return member(method.owner(), method.name()) + signature + " " + Syntax.word(method.kind());
  }

  private static String member(Type.Instance owner, String name) {
    return Syntax.quote(owner.name() + "." + name);
  }

  private String declarations(List<Var> variables) {
    return variables.stream().map(this::declaration).collect(joining(", "));
  }

  private String declaration(Var variable) {
    return exprs.print(variable) + ": " + type(variable.type());
  }

  private void line(String text) {
    out.append("  ".repeat(depth)).append(text).append('\n');
  }
}
