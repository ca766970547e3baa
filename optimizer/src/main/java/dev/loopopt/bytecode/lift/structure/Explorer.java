package dev.loopopt.bytecode.lift.structure;

import dev.loopopt.bytecode.flow.Block;
import dev.loopopt.bytecode.flow.MethodFlow;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt.Check.Reason;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * Follows the paths through one method's blocks, once each and in order, and records them in a
 * {@link Graph}. An inlined method gets an explorer of its own on the same graph.
 */
public final class Explorer {
  private final Graph graph;
  private final Junctions junctions;
  private final MethodFlow flow;
  private final Semantics semantics;
  private final boolean showsLines;
  private final List<Arrival> returns = new ArrayList<>();

  /** {@code showsLines} tells whether the method's lines are those of the loop's source file. */
  public Explorer(Graph graph, MethodFlow flow, Semantics semantics, boolean showsLines) {
    this.graph = graph;
    this.junctions = new Junctions(graph);
    this.flow = flow;
    this.semantics = semantics;
    this.showsLines = showsLines;
  }

  /** A frame for this method with nothing in it. */
  public Frame<Operand> emptyFrame() {
    Frame<Operand> frame = new Frame<>(flow.method().maxLocals, flow.method().maxStack);
    for (int slot = 0; slot < frame.getLocals(); slot++) {
      frame.setLocal(slot, Operand.UNUSABLE);
    }
    return frame;
  }

  /**
   * Lifts a loop so that every way out is a check. It carries the loop's results, in order.
   *
   * @param frame holds the loop's parameters
   * @throws Declined if no path completes an iteration
   */
  public Loop lift(NaturalLoop loop, Frame<Operand> frame) {
    Waiting exits = new Waiting();
    root(loop, frame, exits).latch.isGoal = true;
    for (Map.Entry<Integer, List<Arrival>> exit : exits.byOrder.entrySet()) {
      junctions.open(exit.getValue());
      boolean fails = flow.blocks().get(exit.getKey()).alwaysThrows();
      graph.end(graph.current, fails ? thrown() : new DeadEnd(Reason.EXIT, "the loop's end", 0));
    }
    return (Loop) Structurer.structure(graph).statements().get(0);
  }

  /**
   * Continues the path being explored through the whole method.
   *
   * @param frame holds the arguments
   * @param name the method, for remarks
   * @return its result, or null for {@code void}
   * @throws DeadEnd if no path returns
   */
  public @Nullable Operand inline(Frame<Operand> frame, String name) {
    Node caller = graph.current;
    int line = graph.line;
    Waiting waiting = new Waiting();
    waiting.add(flow.blocks().get(0), new Arrival(graph.leave(Const.TRUE), frame));
    explore(null, waiting);
    graph.line = line;
    if (returns.isEmpty()) {
      DeadEnd cause = graph.causeAfter(caller);
      graph.backtrack(caller);
      throw (cause != null ? cause : DeadEnd.unsupported("an endless loop")).inside(name);
    }
    Frame<Operand> returned = junctions.join(returns, null, null);
    return returned.getStackSize() == 0 ? null : returned.pop();
  }

  /** Arrivals at blocks that have not been explored. */
  private static final class Waiting {
    final TreeMap<Integer, List<Arrival>> byOrder = new TreeMap<>();

    void add(Block block, Arrival arrival) {
      byOrder.putIfAbsent(block.order(), new ArrayList<>());
      Objects.requireNonNull(byOrder.get(block.order())).add(arrival);
    }

    List<Arrival> take(Block block) {
      return Objects.requireNonNullElse(byOrder.remove(block.order()), List.of());
    }
  }

  private Node.Cycle root(NaturalLoop loop, Frame<Operand> frame, Waiting exits) {
    try {
      Node.Cycle cycle = loop(loop, frame, exits);
      if (cycle != null) {
        return cycle;
      }
    } catch (DeadEnd cause) {
      throw cause.at(graph.line).decline();
    }
    DeadEnd cause = graph.causeAfter(graph.nodes.get(0));
    throw cause != null
        ? cause.decline()
        : new Declined(Cause.CONTROL_FLOW, "a loop that never repeats", loop.line());
  }

  /** Explores the waiting blocks that are inside {@code loop} and past its header, or else all. */
  private void explore(@Nullable NaturalLoop loop, Waiting waiting) {
    for (Block block = next(loop, waiting); block != null; block = next(loop, waiting)) {
      Frame<Operand> frame = junctions.join(waiting.take(block), block, null);
      try {
        NaturalLoop inner = flow.loopAt(block);
        if (block.alwaysThrows()) {
          throw thrown();
        } else if (flow.tangled().get(block.order())) {
          throw DeadEnd.unsupported("a subroutine or a cycle with several entries");
        } else if (inner != null) {
          loop(inner, frame, waiting);
        } else {
          execute(block, frame, waiting);
        }
      } catch (DeadEnd cause) {
        graph.end(graph.current, cause);
      }
    }
  }

  private @Nullable Block next(@Nullable NaturalLoop loop, Waiting waiting) {
    for (int order : waiting.byOrder.keySet()) {
      Block block = flow.blocks().get(order);
      if (loop == null || (loop.contains(block) && block != loop.head())) {
        return block;
      }
    }
    return null;
  }

  /** Returns null if the loop cannot repeat, which leaves its first pass as plain branches. */
  private Node.@Nullable Cycle loop(NaturalLoop loop, Frame<Operand> before, Waiting after) {
    showLine(loop.line());
    Node entry = graph.current;
    Frame<Operand> atHeader = junctions.header(loop, before, semantics);
    Node header = graph.current;
    Waiting waiting = new Waiting();
    execute(loop.head(), new Frame<>(atHeader), waiting);
    explore(loop, waiting);
    Node latch = junctions.latch(waiting.take(loop.head()), header, atHeader);
    DeadEnd cause = graph.causeAfter(header);
    // "while (empty) refill();" rarely runs, but a loop that counts is there to be run.
    if (latch == null && cause != null && cause.isUnsupported() && !header.params.isEmpty()) {
      graph.backtrack(entry);
      throw cause;
    }
    Node.Cycle cycle = latch == null ? null : new Node.Cycle(header, latch);
    for (Map.Entry<Integer, List<Arrival>> exit : waiting.byOrder.entrySet()) {
      Block target = flow.blocks().get(exit.getKey());
      Frame<Operand> frame = junctions.join(exit.getValue(), target, cycle == null ? null : before);
      after.add(target, new Arrival(graph.leave(Const.TRUE), frame));
      if (cycle != null) {
        cycle.exits.add(graph.current);
        graph.current.cycle = cycle;
      }
    }
    if (cycle != null) {
      header.cycle = cycle;
      cycle.latch.cycle = cycle;
    }
    return cycle;
  }

  private void execute(Block block, Frame<Operand> frame, Waiting waiting) {
    List<AbstractInsnNode> instructions = block.instructions();
    graph.spend(instructions.size());
    boolean ends = block.successors().isEmpty();
    int plain = instructions.size() - (ends || Branches.endsInBranch(block) ? 1 : 0);
    for (int i = 0; i < plain; i++) {
      showLine(block.line(i));
      semantics.execute(instructions.get(i), frame);
    }
    showLine(block.lastLine());
    if (ends) {
      leave(frame);
      return;
    }
    for (Map.Entry<Block, Expr> way : Branches.conditions(block, frame).entrySet()) {
      if (!way.getValue().equals(Const.FALSE)) {
        waiting.add(way.getKey(), new Arrival(graph.leave(way.getValue()), frame));
      }
    }
  }

  /** A return narrows its value to the method's type. */
  private void leave(Frame<Operand> frame) {
    org.objectweb.asm.Type type = org.objectweb.asm.Type.getReturnType(flow.method().desc);
    Frame<Operand> returned = new Frame<>(0, 1);
    if (type.getSort() >= org.objectweb.asm.Type.INT) {
      returned.push(frame.pop());
    } else if (type.getSize() > 0) {
      returned.push(Operand.of(frame.pop().as(semantics.type(type))));
    }
    returns.add(new Arrival(graph.leave(Const.TRUE), returned));
  }

  private void showLine(int line) {
    if (showsLines) {
      graph.line = line;
    }
  }

  private static DeadEnd thrown() {
    return new DeadEnd(Reason.THROW, "a throw", 0);
  }
}
