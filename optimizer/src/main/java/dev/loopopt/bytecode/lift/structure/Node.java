package dev.loopopt.bytecode.lift.structure;

import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Statements in a row, with the values that differ between the ways in as parameters. */
final class Node {
  /** A way out. A node's conditions exclude each other, and one of them holds. */
  static final class Edge {
    Expr condition;
    final List<Expr> args = new ArrayList<>();
    private @Nullable Node target;

    Edge(Expr condition) {
      this.condition = condition;
    }

    void leadTo(Node node) {
      target = node;
    }

    Node target() {
      return Objects.requireNonNull(target);
    }
  }

  /** A loop. All back edges meet in the latch, whose parameters match the header's. */
  static final class Cycle {
    final Node header;
    final Node latch;

    /** One node for each place that the loop leads to. No value gets out except through these. */
    final List<Node> exits = new ArrayList<>();

    Cycle(Node header, Node latch) {
      this.header = header;
      this.latch = latch;
    }
  }

  final int index;
  final List<Var> params = new ArrayList<>();

  /** The frame slot of each parameter. Stack entries are numbered after the locals. */
  final List<Integer> slots = new ArrayList<>();

  final List<Stmt> statements = new ArrayList<>();
  final List<Edge> edges = new ArrayList<>(2);

  /** The loop of which this is the header, the latch or an exit. */
  @Nullable Cycle cycle;

  @Nullable DeadEnd deadEnd;
  int line;

  /** Whether arriving here is what the graph is for. */
  boolean isGoal;

  /** Whether a goal can be reached from here. */
  boolean isViable;

  /** The edges that lead here, not counting a latch's. */
  int incoming;

  Node(int index, int line) {
    this.index = index;
    this.line = line;
  }

  boolean isLatch() {
    return cycle != null && cycle.latch == this;
  }

  boolean isExit() {
    return cycle != null && cycle.header != this && cycle.latch != this;
  }
}
