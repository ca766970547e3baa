package dev.loopopt.bytecode.lift.structure;

import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The variables of one {@link Loop}: the header's parameters, then any values that only the exits
 * need, then, with several exits, the number of the one taken.
 */
final class Carried {
  private final List<Var> variables;
  private final List<Expr> inits;
  private final List<Integer> slots;

  /** For each viable exit, the variable that takes each of its parameters. */
  private final Map<Node, List<Integer>> positions = new LinkedHashMap<>();

  /** The exits in the order of their first breaks. The very first changes no variable. */
  private final List<Node> numbered = new ArrayList<>();

  Carried(Node.Cycle cycle, List<Var> forHeader, List<Expr> initial) {
    variables = new ArrayList<>(forHeader);
    inits = new ArrayList<>(initial);
    slots = new ArrayList<>(cycle.header.slots);
    for (Node exit : cycle.exits) {
      if (exit.isViable) {
        List<Integer> taken = new ArrayList<>();
        for (int i = 0; i < exit.params.size(); i++) {
          taken.add(position(exit.slots.get(i), exit.params.get(i)));
        }
        positions.put(exit, taken);
      }
    }
    if (positions.size() > 1) {
      position(-1, new Var(positions.size() == 2 ? Prim.BOOL : Prim.INT, "exit"));
    }
  }

  boolean isExit(Node node) {
    return positions.containsKey(node);
  }

  Stmt.Break leave(Route route, int line) {
    List<Expr> values = new ArrayList<>(variables);
    List<Integer> taken = Objects.requireNonNull(positions.get(route.target()));
    for (int i = 0; i < taken.size(); i++) {
      values.set(taken.get(i), route.args().get(i));
    }
    if (!numbered.contains(route.target())) {
      numbered.add(route.target());
    }
    int number = numbered.indexOf(route.target());
    if (number > 0) {
      int last = values.size() - 1;
      values.set(last, new Const(variables.get(last).type(), number));
    }
    return new Stmt.Break(route.condition(), values, line);
  }

  /** Appends the loop, and returns the routes to its exits. */
  List<Route> close(Builder body, List<Expr> atLatch, Builder out, int line) {
    List<Expr> next = new ArrayList<>(atLatch);
    next.addAll(variables.subList(atLatch.size(), variables.size()));
    List<Expr> results =
        out.add(
            new Loop(Builder.varsLike(variables), null, variables, inits, body.build(next), line));
    List<Route> routes = new ArrayList<>();
    for (Node exit : numbered) {
      List<Expr> args = new ArrayList<>();
      for (int position : Objects.requireNonNull(positions.get(exit))) {
        args.add(results.get(position));
      }
      Expr taken = Const.TRUE;
      if (numbered.size() > 1) {
        Expr number = results.get(results.size() - 1);
        taken = Exprs.eq(number, new Const(number.type(), routes.size()));
      }
      routes.add(new Route(exit, taken, args, exit.incoming));
    }
    return routes;
  }

  private int position(int slot, Var like) {
    for (int i = 0; i < variables.size(); i++) {
      if (slots.get(i) == slot && Types.haveOneShape(variables.get(i).type(), like.type())) {
        return i;
      }
    }
    variables.add(like.fresh());
    inits.add(Const.zero(like.type()));
    slots.add(slot);
    return variables.size() - 1;
  }
}
