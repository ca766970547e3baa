package dev.loopopt.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Collects the statements of one body. */
public final class Builder {
  /** Fills the body of a counted loop and returns the next carried values. */
  @FunctionalInterface
  public interface Iteration {
    List<Expr> build(Builder body, Var index, List<Expr> carried);
  }

  private final List<Stmt> statements = new ArrayList<>();

  /** Appends a statement as it is, and returns its results. */
  public List<Expr> add(Stmt statement) {
    statements.add(statement);
    return List.copyOf(statement.results());
  }

  /** Appends a body's statements as they are, and returns its yields. */
  public List<Expr> addAll(Body body) {
    statements.addAll(body.statements());
    return body.yields();
  }

  public Var let(String name, Expr value) {
    Var result = new Var(value.type(), name);
    add(new Stmt.Let(result, value));
    return result;
  }

  public Var load(Expr array, Expr index) {
    Var result = new Var(Exprs.elementType(array), "v");
    add(new Stmt.Load(result, array, index, Const.TRUE, 0));
    return result;
  }

  public void store(Expr array, Expr index, Expr value) {
    add(new Stmt.Store(array, index, value, Const.TRUE, 0));
  }

  /** Appends an {@code if}, or only the chosen body when the condition is constant. */
  public List<Expr> branch(Expr condition, Body then, Body otherwise) {
    return branch(condition, then, otherwise, 0);
  }

  /** As {@link #branch(Expr, Body, Body)}, for the source's branch at this line. */
  public List<Expr> branch(Expr condition, Body then, Body otherwise, int line) {
    if (condition instanceof Const constant) {
      return addAll(constant.bits() != 0 ? then : otherwise);
    }
    return add(new Stmt.If(varsLike(then.yields()), condition, then, otherwise, line));
  }

  /** Appends a counted loop and returns its results. */
  public List<Expr> loop(Expr from, Expr to, int step, List<Expr> inits, Iteration iteration) {
    Var index = new Var(Prim.INT, "i");
    List<Var> carried = varsLike(inits);
    Builder body = new Builder();
    List<Expr> next = iteration.build(body, index, List.copyOf(carried));
    Loop.Range range = new Loop.Range(index, from, to, step);
    return add(new Loop(varsLike(inits), range, carried, inits, body.build(next), 0));
  }

  /** Appends a loop of step one that carries nothing. */
  public void forEach(Expr from, Expr to, BiConsumer<Builder, Var> iteration) {
    loop(
        from,
        to,
        1,
        List.of(),
        (body, index, carried) -> {
          iteration.accept(body, index);
          return carried;
        });
  }

  public Body build(List<? extends Expr> yields) {
    return new Body(statements, List.copyOf(yields));
  }

  public Body build() {
    return build(List.of());
  }

  /** New variables with the types of {@code values}. */
  public static List<Var> varsLike(List<? extends Expr> values) {
    List<Var> vars = new ArrayList<>();
    for (Expr value : values) {
      vars.add(value instanceof Var known ? known.fresh() : new Var(value.type(), "t"));
    }
    return vars;
  }
}
