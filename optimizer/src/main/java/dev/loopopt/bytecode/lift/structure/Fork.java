package dev.loopopt.bytecode.lift.structure;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds one {@code If}, and the routes after it from those at the ends of its arms. */
final class Fork {
  private final Expr condition;
  private final List<Stmt> then;
  private final List<Stmt> otherwise;
  private final Set<Var> hidden = new HashSet<>();
  private final List<Var> results = new ArrayList<>();
  private final List<Expr> thenYields = new ArrayList<>();
  private final List<Expr> otherwiseYields = new ArrayList<>();

  Fork(Expr condition, Builder then, Builder otherwise) {
    this.condition = condition;
    this.then = then.build().statements();
    this.otherwise = otherwise.build().statements();
    for (List<Stmt> arm : List.of(this.then, this.otherwise)) {
      for (Stmt statement : arm) {
        hidden.addAll(statement.results());
      }
    }
  }

  List<Route> close(List<Route> afterThen, List<Route> afterOtherwise, Builder out, int line) {
    Set<Node> targets = new LinkedHashSet<>();
    for (List<Route> routes : List.of(afterThen, afterOtherwise)) {
      for (Route route : routes) {
        targets.add(route.target());
      }
    }
    List<Route> joined = new ArrayList<>();
    for (Node target : targets) {
      Route a = find(afterThen, target);
      Route b = find(afterOtherwise, target);
      Expr taken =
          targets.size() == 2 && joined.size() == 1
              ? Exprs.not(joined.get(0).condition())
              : flag(
                  a == null ? Const.FALSE : a.condition(), b == null ? Const.FALSE : b.condition());
      List<Expr> args = new ArrayList<>();
      for (int i = 0; i < target.params.size(); i++) {
        Var param = target.params.get(i);
        args.add(
            value(param, a == null ? null : a.args().get(i), b == null ? null : b.args().get(i)));
      }
      int edges = (a == null ? 0 : a.edges()) + (b == null ? 0 : b.edges());
      joined.add(new Route(target, taken, args, edges));
    }
    emit(out, line);
    return joined;
  }

  private void emit(Builder out, int line) {
    Body first = new Body(then, thenYields);
    Body second = new Body(otherwise, otherwiseYields);
    if (then.isEmpty() && !otherwise.isEmpty()) {
      out.add(new Stmt.If(results, Exprs.not(condition), second, first, line));
    } else if (!then.isEmpty() || !results.isEmpty()) {
      out.add(new Stmt.If(results, condition, first, second, line));
    }
  }

  private Expr flag(Expr a, Expr b) {
    return a.usesAny(hidden) || b.usesAny(hidden)
        ? result(new Var(Prim.BOOL, "taken"), a, b)
        : Exprs.select(condition, a, b);
  }

  /** A null operand is the value of an arm that does not lead to the parameter's node. */
  private Expr value(Var param, @Nullable Expr a, @Nullable Expr b) {
    Expr either = Objects.requireNonNullElse(a, b);
    if ((a == null || b == null || a.equals(b)) && !either.usesAny(hidden)) {
      return either;
    }
    Const unused = Const.zero(param.type());
    return result(param.fresh(), a == null ? unused : a, b == null ? unused : b);
  }

  private Var result(Var wanted, Expr a, Expr b) {
    for (int i = 0; i < results.size(); i++) {
      if (thenYields.get(i).equals(a) && otherwiseYields.get(i).equals(b)) {
        return results.get(i);
      }
    }
    results.add(wanted);
    thenYields.add(a);
    otherwiseYields.add(b);
    return wanted;
  }

  private static @Nullable Route find(List<Route> routes, Node target) {
    for (Route route : routes) {
      if (route.target() == target) {
        return route;
      }
    }
    return null;
  }
}
