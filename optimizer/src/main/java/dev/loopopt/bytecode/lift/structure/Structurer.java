package dev.loopopt.bytecode.lift.structure;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Stmt;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a {@link Graph} into nested statements, emitting each node once.
 *
 * <p>It keeps the {@link Route}s that lead on from the code so far. A node is ready when its route
 * stands for all of its incoming edges. If that is the only route, the node comes next; otherwise
 * it goes into an {@code If} on the route's condition, and the other routes into the other arm.
 * Where the source was nested, the arms end in one route again and no flag remains.
 */
final class Structurer {
  private final Cloner cloner = new Cloner();

  /** The loop whose body is being emitted. */
  private @Nullable Carried loop;

  /** The conditions already checked on every path to this point. */
  private Set<Expr> checked = new HashSet<>();

  private int line;

  private Structurer() {}

  /** The viable nodes as statements. */
  static Body structure(Graph graph) {
    Pruner.prepare(graph.nodes);
    Structurer structurer = new Structurer();
    Builder out = new Builder();
    structurer.follow(structurer.emit(graph.nodes.get(0), out), out, false);
    return out.build();
  }

  /** Emits nodes until none is ready. */
  private List<Route> follow(List<Route> start, Builder out, boolean isLoopBody) {
    List<Route> routes = start;
    while (true) {
      routes = Route.settle(isLoopBody ? breakOut(routes, out) : routes);
      List<Route> others = new ArrayList<>(routes);
      Route ready = takeReady(others);
      if (ready == null) {
        return routes;
      }
      routes = others.isEmpty() ? enter(ready, out) : fork(ready, others, out);
    }
  }

  private List<Route> followNested(List<Route> routes, Builder out) {
    Set<Expr> outside = checked;
    checked = new HashSet<>(outside);
    List<Route> after = follow(routes, out, false);
    checked = outside;
    return after;
  }

  private List<Route> breakOut(List<Route> routes, Builder out) {
    List<Route> staying = new ArrayList<>();
    for (Route route : routes) {
      if (loop != null && loop.isExit(route.target())) {
        out.add(loop.leave(route, line));
      } else {
        staying.add(route);
      }
    }
    return staying;
  }

  private @Nullable Route takeReady(List<Route> routes) {
    for (int i = 0; i < routes.size(); i++) {
      Node target = routes.get(i).target();
      boolean endsHere = target.isLatch() || (loop != null && loop.isExit(target));
      if (!endsHere && routes.get(i).edges() == target.incoming) {
        return routes.remove(i);
      }
    }
    return null;
  }

  private List<Route> fork(Route ready, List<Route> others, Builder out) {
    int branchLine = line;
    Builder then = new Builder();
    Builder otherwise = new Builder();
    List<Route> afterThen = followNested(List.of(ready), then);
    List<Route> afterOtherwise = followNested(others, otherwise);
    return new Fork(ready.condition(), then, otherwise)
        .close(afterThen, afterOtherwise, out, branchLine);
  }

  private List<Route> enter(Route route, Builder out) {
    Node node = route.target();
    Node.Cycle cycle = node.cycle;
    if (cycle == null || cycle.header != node) {
      cloner.bind(node.params, route.args());
      return emit(node, out);
    }
    Carried outerLoop = loop;
    Set<Expr> outside = checked;
    int loopLine = line;
    Carried carried = new Carried(cycle, cloner.define(node.params), route.args());
    loop = carried;
    checked = new HashSet<>(outside);
    Builder body = new Builder();
    Route toLatch = follow(emit(node, body), body, true).get(0);
    loop = outerLoop;
    checked = outside;
    return carried.close(body, toLatch.args(), out, loopLine);
  }

  private List<Route> emit(Node node, Builder out) {
    for (Stmt statement : node.statements) {
      add(cloner.copy(statement), out);
    }
    line = node.line;
    List<Route> routes = new ArrayList<>();
    for (Node.Edge edge : node.edges) {
      Expr condition = cloner.expr(edge.condition);
      if (edge.target().isViable) {
        routes.add(new Route(edge.target(), condition, cloner.exprs(edge.args), 1));
      } else {
        DeadEnd cause = edge.target().deadEnd;
        cause = cause != null ? cause : DeadEnd.unsupported("an endless loop").at(line);
        add(cause.unless(Exprs.not(condition), line), out);
      }
    }
    return routes;
  }

  private void add(Stmt statement, Builder out) {
    if (!(statement instanceof Stmt.Check check) || checked.add(check.condition())) {
      out.add(statement);
    }
    if (statement instanceof Stmt.Check check && check.condition().is(Op.HAS_CLASS)) {
      checked.add(Exprs.notNull(check.condition().arg(0)));
    }
  }
}
