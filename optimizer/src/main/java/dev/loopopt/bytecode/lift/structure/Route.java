package dev.loopopt.bytecode.lift.structure;

import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import java.util.List;

/**
 * The way to a node that has not been emitted, from a point in the structured code. At any point,
 * the condition of exactly one route holds.
 *
 * @param args the values of the target's parameters, meaningful where the condition holds
 * @param edges how many of the target's incoming edges this stands for
 */
record Route(Node target, Expr condition, List<Expr> args, int edges) {
  Route when(Expr other) {
    return new Route(target, other, args, edges);
  }

  /** The routes, without a condition if only one is left. */
  static List<Route> settle(List<Route> routes) {
    return routes.size() == 1 ? List.of(routes.get(0).when(Const.TRUE)) : routes;
  }
}
