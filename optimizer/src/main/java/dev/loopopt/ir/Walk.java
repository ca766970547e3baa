package dev.loopopt.ir;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Read-only traversals, all in program order. None enters a called routine. */
public final class Walk {
  private Walk() {}

  /** The statements of a kind in {@code body}, at any depth. */
  public static <T extends Stmt> List<T> all(Body body, Class<T> kind) {
    List<T> found = new ArrayList<>();
    collect(body, kind, found);
    return found;
  }

  /** The statements of a kind in {@code statement}, which counts itself. */
  public static <T extends Stmt> List<T> all(Stmt statement, Class<T> kind) {
    return all(Body.of(statement), kind);
  }

  public static boolean has(Body body, Class<? extends Stmt> kind) {
    return !all(body, kind).isEmpty();
  }

  /** Whether running the statement can change memory. */
  public static boolean writes(Stmt statement) {
    for (Stmt inner : all(statement, Stmt.class)) {
      if (inner instanceof Stmt.Store
          || inner instanceof Stmt.PutField
          || inner instanceof Stmt.Call) {
        return true;
      }
    }
    return false;
  }

  /** The operands and yields in {@code body}, at any depth. */
  public static List<Expr> roots(Body body) {
    List<Expr> found = new ArrayList<>();
    for (Stmt statement : all(body, Stmt.class)) {
      found.addAll(statement.operands());
      for (Body inner : statement.bodies()) {
        found.addAll(inner.yields());
      }
    }
    found.addAll(body.yields());
    return found;
  }

  /** The given expressions and all their parts, each once and after its operands. */
  public static Set<Expr> expressions(List<? extends Expr> roots) {
    Set<Expr> found = new LinkedHashSet<>();
    for (Expr root : roots) {
      collect(root, found);
    }
    Budget.spend(found.size());
    return found;
  }

  /** The variables that {@code statement} and the statements inside it define. */
  public static Set<Var> defined(Stmt statement) {
    Set<Var> found = new LinkedHashSet<>();
    for (Stmt inner : all(statement, Stmt.class)) {
      found.addAll(inner.results());
      if (inner instanceof Loop loop) {
        found.addAll(loop.variables());
      }
    }
    return found;
  }

  /** The variables that {@code body} reads, at any depth. */
  public static Set<Var> used(Body body) {
    Set<Var> found = new LinkedHashSet<>();
    for (Expr root : roots(body)) {
      Budget.spend(root.vars().size());
      found.addAll(root.vars());
    }
    return found;
  }

  /** The variables that {@code body} reads but does not define. */
  public static Set<Var> free(Body body) {
    Set<Var> found = used(body);
    for (Stmt statement : body.statements()) {
      found.removeAll(defined(statement));
    }
    return found;
  }

  private static <T extends Stmt> void collect(Body body, Class<T> kind, List<T> found) {
    Budget.spend(1 + body.statements().size() / 4);
    for (Stmt statement : body.statements()) {
      if (kind.isInstance(statement)) {
        found.add(kind.cast(statement));
      }
      for (Body inner : statement.bodies()) {
        collect(inner, kind, found);
      }
    }
  }

  private static void collect(Expr expr, Set<Expr> found) {
    if (!found.contains(expr)) {
      for (Expr arg : expr.args()) {
        collect(arg, found);
      }
      found.add(expr);
    }
  }
}
