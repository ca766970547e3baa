package dev.loopopt.ir;

import java.util.List;

/** Statements in order, and the values that they yield to the construct around them. */
public record Body(List<Stmt> statements, List<Expr> yields) {
  public Body {
    statements = List.copyOf(statements);
    yields = List.copyOf(yields);
  }

  /** One statement that yields its own results. */
  public static Body of(Stmt statement) {
    return new Body(List.of(statement), List.copyOf(statement.results()));
  }

  public static Body yielding(List<? extends Expr> values) {
    return new Body(List.of(), List.copyOf(values));
  }
}
