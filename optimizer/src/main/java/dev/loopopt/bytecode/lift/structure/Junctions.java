package dev.loopopt.bytecode.lift.structure;

import dev.loopopt.bytecode.flow.Block;
import dev.loopopt.bytecode.flow.Local;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.analysis.Frame;

/** Opens the nodes in which paths meet, with parameters for the slots that differ. */
final class Junctions {
  private final Graph graph;

  Junctions(Graph graph) {
    this.graph = graph;
  }

  /**
   * Joins paths, and returns the frame in the new node.
   *
   * @param target whose live locals matter; null if only the stack does
   * @param beforeLoop the frame ahead of the loop that the paths leave, if they leave one
   */
  Frame<Operand> join(
      List<Arrival> arrivals, @Nullable Block target, @Nullable Frame<Operand> beforeLoop) {
    List<Node.Edge> edges = open(arrivals);
    Frame<Operand> frame = new Frame<>(arrivals.get(0).frame());
    if (arrivals.size() == 1 && beforeLoop == null) {
      return frame;
    }
    for (int slot = 0; slot < Slots.count(frame); slot++) {
      if (slot < frame.getLocals() && (target == null || !target.isLive(slot))) {
        frame.setLocal(slot, Operand.UNUSABLE);
        continue;
      }
      Operand expected = Slots.get(frame, slot);
      if (beforeLoop != null) {
        expected = slot < Slots.count(beforeLoop) ? Slots.get(beforeLoop, slot) : Operand.UNUSABLE;
      }
      Slots.set(frame, slot, merge(slot, expected, arrivals, edges));
    }
    return frame;
  }

  /** Opens a loop's header, with a parameter for each slot that the loop carries. */
  Frame<Operand> header(NaturalLoop loop, Frame<Operand> before, Semantics semantics) {
    List<Node.Edge> entry = open(List.of(new Arrival(graph.leave(Const.TRUE), before)));
    Frame<Operand> frame = new Frame<>(before);
    for (int slot = 0; slot < frame.getLocals(); slot++) {
      Operand initial = before.getLocal(slot);
      if (!loop.head().isLive(slot) || !(loop.written().get(slot) || initial.isMutable())) {
        continue;
      }
      Type type = initial.value.type();
      String name = "t";
      for (Local local : loop.results()) {
        if (local.slot() == slot) {
          name = local.name();
          type = type.isReference() ? semantics.type(local.type()) : type;
        }
      }
      Var carried = graph.parameter(slot, new Var(type, name), entry, List.of(initial.value));
      frame.setLocal(slot, initial.with(carried));
    }
    return frame;
  }

  /** Opens the node in which a loop's back edges meet, if any can. */
  @Nullable Node latch(List<Arrival> arrivals, Node header, Frame<Operand> atHeader) {
    List<Arrival> usable = new ArrayList<>();
    for (Arrival arrival : arrivals) {
      if (canRepeat(arrival.frame(), header, atHeader)) {
        usable.add(arrival);
      } else {
        open(List.of(arrival));
        graph.end(graph.current, DeadEnd.unsupported("an object kept for the next iteration"));
      }
    }
    if (usable.isEmpty()) {
      return null;
    }
    List<Node.Edge> edges = open(usable);
    for (int i = 0; i < header.params.size(); i++) {
      int slot = header.slots.get(i);
      graph.parameter(slot, header.params.get(i).fresh(), edges, values(slot, usable));
    }
    graph.leave(Const.TRUE).leadTo(header);
    return graph.current;
  }

  List<Node.Edge> open(List<Arrival> arrivals) {
    Node node = graph.open();
    List<Node.Edge> edges = new ArrayList<>();
    for (Arrival arrival : arrivals) {
      arrival.edge().leadTo(node);
      edges.add(arrival.edge());
    }
    return edges;
  }

  private static boolean canRepeat(Frame<Operand> frame, Node header, Frame<Operand> atHeader) {
    for (int slot : header.slots) {
      if (frame.getLocal(slot).virtual() != atHeader.getLocal(slot).virtual()) {
        return false;
      }
    }
    for (int i = 0; i < frame.getStackSize(); i++) {
      if (frame.getStack(i).isMutable() || !frame.getStack(i).isSame(atHeader.getStack(i))) {
        return false;
      }
    }
    return true;
  }

  /** {@code expected} if the slot holds that on every path, and otherwise a new parameter. */
  private Operand merge(int slot, Operand expected, List<Arrival> arrivals, List<Node.Edge> edges) {
    boolean same = true;
    boolean real = true;
    boolean oneObject = true;
    for (Arrival arrival : arrivals) {
      Operand operand = Slots.get(arrival.frame(), slot);
      same &= operand.isSame(expected);
      real &= operand.virtual() == null;
      oneObject &= operand.virtual() == expected.virtual();
    }
    if (same || !(real || oneObject)) {
      return same ? expected : Operand.UNUSABLE;
    }
    List<Expr> values = values(slot, arrivals);
    String name = values.get(0) instanceof Var named ? named.name() : "t";
    Var merged = graph.parameter(slot, new Var(Types.common(values), name), edges, values);
    return real ? Operand.of(merged) : expected.with(merged);
  }

  private static List<Expr> values(int slot, List<Arrival> arrivals) {
    List<Expr> values = new ArrayList<>();
    for (Arrival arrival : arrivals) {
      values.add(Slots.get(arrival.frame(), slot).value);
    }
    return values;
  }
}
