package dev.loopopt.bytecode.lift.structure;

import dev.loopopt.ir.Exprs;
import java.util.List;

/** Finds the nodes that lead nowhere, and folds the jumps of {@code &&} and {@code ||}. */
final class Pruner {
  private Pruner() {}

  static void prepare(List<Node> nodes) {
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int i = nodes.size() - 1; i >= 0; i--) {
        changed |= updateViability(nodes.get(i));
      }
    }
    countEdges(nodes);
    for (int i = nodes.size() - 1; i >= 0; i--) {
      Node node = nodes.get(i);
      if (!node.isViable) {
        for (Node.Edge edge : edgesForward(node)) {
          node.deadEnd = DeadEnd.mostTelling(node.deadEnd, edge.target().deadEnd);
        }
      }
      boolean folded = true;
      while (folded && isFork(node)) {
        folded = foldTest(node, 0) || foldTest(node, 1);
      }
    }
  }

  private static List<Node.Edge> edgesForward(Node node) {
    return node.isLatch() ? List.of() : node.edges;
  }

  private static boolean updateViability(Node node) {
    boolean viable = node.isGoal;
    for (Node.Edge edge : node.edges) {
      viable |= edge.target().isViable;
    }
    boolean changed = viable != node.isViable;
    node.isViable = viable;
    return changed;
  }

  private static void countEdges(List<Node> nodes) {
    for (Node node : nodes) {
      if (node.index == 0 || node.incoming > 0) {
        for (Node.Edge edge : edgesForward(node)) {
          edge.target().incoming++;
        }
      }
    }
  }

  private static boolean isFork(Node node) {
    return node.edges.size() == 2
        && node.edges.get(0).target().isViable
        && node.edges.get(1).target().isViable;
  }

  /** Absorbs a successor that only tests, and that shares a target with the node. */
  private static boolean foldTest(Node node, int side) {
    Node.Edge toTest = node.edges.get(side);
    Node.Edge bypass = node.edges.get(1 - side);
    Node test = toTest.target();
    boolean onlyTests = test.statements.isEmpty() && test.params.isEmpty() && test.cycle == null;
    if (!onlyTests || test.incoming != 1 || !isFork(test) || bypass.target().isExit()) {
      return false;
    }
    for (int i = 0; i < 2; i++) {
      Node.Edge shared = test.edges.get(i);
      if (shared.target() == bypass.target() && shared.args.equals(bypass.args)) {
        Node.Edge onward = test.edges.get(1 - i);
        onward.condition = Exprs.and(toTest.condition, onward.condition);
        bypass.condition = Exprs.or(bypass.condition, shared.condition);
        bypass.target().incoming--;
        node.edges.set(side, onward);
        return true;
      }
    }
    return false;
  }
}
