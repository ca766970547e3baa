package dev.loopopt.ir.text;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Callee;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads what the {@link Printer} writes. It checks the syntax and leaves the rest to the verifier.
 * A name means its latest definition, and may be used again once that is out of scope.
 */
public final class Parser {
  /** Text that is not IR. The message starts with the line. */
  public static final class SyntaxError extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    SyntaxError(int line, String problem) {
      super("line " + line + ": " + problem);
    }
  }

  private record Member(Type.Instance owner, String name) {}

  private final Tokens tokens;
  private final Map<String, Routine> routines = new HashMap<>();
  private final Map<String, Expr> names = new HashMap<>();
  private final ExprParser exprs;
  private Set<String> inScope = new HashSet<>();

  private Parser(String text) {
    tokens = new Tokens(text);
    exprs = new ExprParser(tokens, names);
  }

  /** The last routine in the text. It may call those before it. */
  public static Routine parse(String text) {
    Parser parser = new Parser(text);
    Routine last;
    do {
      last = parser.routine();
    } while (!parser.tokens.atEnd());
    return last;
  }

  private Routine routine() {
    Routine.Backend backend =
        tokens.accept("native")
            ? Routine.Backend.NATIVE
            : tokens.accept("team") ? Routine.Backend.TEAM : Routine.Backend.BYTECODE;
    tokens.expect("routine");
    String name = tokens.name();
    names.clear();
    List<Var> params = tokens.parenthesized(this::declaration);
    boolean exact = tokens.accept("exact");
    Routine routine = new Routine(name, backend, params, block(params), exact);
    routines.put(name, routine);
    return routine;
  }

  /** Declaring a name that is in scope gives that variable again, for the verifier to reject. */
  private Var declaration() {
    String name = tokens.name();
    tokens.expect(":");
    Type type = exprs.type();
    return inScope.contains(name) && names.get(name) instanceof Var same
        ? same
        : new Var(type, name);
  }

  private void define(List<Var> variables) {
    for (Var variable : variables) {
      names.put(variable.name(), variable);
      inScope.add(variable.name());
    }
  }

  private Body block(List<Var> variables) {
    Set<String> outer = inScope;
    inScope = new HashSet<>(outer);
    define(variables);
    tokens.expect("{");
    Builder out = new Builder();
    while (!tokens.peek(0).equals("yield") && !tokens.peek(0).equals("}")) {
      if (tokens.peek(0).startsWith("$")) {
        String name = tokens.take("\\$\\w+", "an abbreviation");
        tokens.expect("=");
        names.put(name, exprs.expr());
      } else {
        Stmt statement = tokens.nested(this::statement);
        out.add(statement);
        define(statement.results());
      }
    }
    Body body = out.build(tokens.accept("yield") ? tokens.list(exprs::expr) : List.of());
    tokens.expect("}");
    inScope = outer;
    return body;
  }

  private Stmt statement() {
    List<Var> results = List.of();
    if (tokens.peek(1).equals(":")) {
      results = tokens.list(this::declaration);
      tokens.expect("=");
    }
    String keyword =
        tokens.take("let|load|store|get|put|check|call|if|for|loop|break", "a statement");
    int wanted =
        switch (keyword) {
          case "let", "load", "get" -> 1;
          case "store", "put", "check", "break" -> 0;
          default -> results.size();
        };
    if (results.size() != wanted) {
      throw tokens.error(keyword + " defines " + wanted + " variables, not " + results.size());
    }
    return switch (keyword) {
      case "let" -> new Stmt.Let(results.get(0), exprs.expr());
      case "load" -> new Stmt.Load(results.get(0), exprs.expr(), index(), predicate(), line());
      case "store" -> new Stmt.Store(exprs.expr(), index(), after("="), predicate(), line());
      case "get" -> new Stmt.GetField(results.get(0), field(), object(), line());
      case "put" -> new Stmt.PutField(field(), object(), after("="), line());
      case "check" -> check();
      case "call" -> new Stmt.Call(results, callee(), tokens.parenthesized(exprs::expr), line());
      case "if" -> branch(results);
      case "break" -> exit();
      default -> loop(results, keyword.equals("for") ? range() : null);
    };
  }

  private Expr after(String word) {
    tokens.expect(word);
    return exprs.expr();
  }

  private Expr index() {
    Expr index = after("[");
    tokens.expect("]");
    return index;
  }

  private Expr predicate() {
    return tokens.accept("when") ? exprs.expr() : Const.TRUE;
  }

  private int line() {
    return tokens.accept("@") ? tokens.count() : 0;
  }

  private Member member() {
    String text = tokens.string();
    int dot = text.lastIndexOf('.');
    if (dot < 0) {
      throw tokens.error("expected \"class.member\", not " + Syntax.quote(text));
    }
    return new Member(ExprParser.instance(text.substring(0, dot)), text.substring(dot + 1));
  }

  private FieldRef field() {
    Member member = member();
    tokens.expect(":");
    Type type = exprs.type();
    return new FieldRef(member.owner(), member.name(), type, !tokens.peek(0).equals("of"));
  }

  private @Nullable Expr object() {
    return tokens.accept("of") ? exprs.expr() : null;
  }

  private Callee callee() {
    if (!tokens.atString()) {
      String name = tokens.name();
      Routine routine = routines.get(name);
      if (routine == null) {
        throw tokens.error("no routine " + name + " comes before this one");
      }
      return routine;
    }
    Member member = member();
    List<Type> params = tokens.parenthesized(exprs::type);
    tokens.expect(":");
    Type result = tokens.accept("void") ? null : exprs.type();
    MethodRef.Kind kind = tokens.oneOf(MethodRef.Kind.values(), "a kind of call");
    return new MethodRef(kind, member.owner(), member.name(), params, result);
  }

  private Stmt check() {
    Expr condition = exprs.expr();
    tokens.expect("else");
    Stmt.Check.Reason reason = tokens.oneOf(Stmt.Check.Reason.values(), "a reason");
    return new Stmt.Check(condition, reason, tokens.atString() ? tokens.string() : "", line());
  }

  private Stmt branch(List<Var> results) {
    Expr condition = exprs.expr();
    int line = line();
    Body then = block(List.of());
    Body otherwise = tokens.accept("else") ? block(List.of()) : Body.yielding(List.of());
    return new Stmt.If(results, condition, then, otherwise, line);
  }

  private Stmt exit() {
    List<Expr> values = tokens.parenthesized(exprs::expr);
    return new Stmt.Break(after("when"), values, line());
  }

  private Loop.Range range() {
    Var index = new Var(Prim.INT, tokens.name());
    return new Loop.Range(
        index, after("in"), after(".."), tokens.accept("step") ? tokens.count() : 1);
  }

  private Stmt loop(List<Var> results, Loop.@Nullable Range range) {
    List<Var> carried = new ArrayList<>();
    List<Expr> inits = List.of();
    if (tokens.accept("carry")) {
      inits =
          tokens.parenthesized(
              () -> {
                carried.add(declaration());
                return after("=");
              });
    }
    Loop empty = new Loop(results, range, carried, inits, Body.yielding(List.of()), line());
    return empty.with(block(empty.variables()));
  }
}
