package dev.loopopt.x86.selection;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.x86.machine.Bank;
import dev.loopopt.x86.machine.Features;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The node of each expression. It hands an operation to the part that knows its kind. */
final class Values {
  final Graph graph;
  final ScalarOps scalars;
  final Conditions conditions;
  final Masks masks;
  final Conversions conversions;
  final Shuffles shuffles;
  final Moves moves;
  private final IntegerLanes integers;
  private final FloatOps floats;
  private final Map<Expr, Node> nodes = new HashMap<>();

  Values(Features features) {
    graph = new Graph(features);
    shuffles = new Shuffles(graph);
    scalars = new ScalarOps(this, graph);
    conditions = new Conditions(this, graph);
    masks = graph.hasAvx512() ? new RegisterMasks(this, graph) : new VectorMasks(this, graph);
    conversions = new Conversions(this, graph);
    moves = new Moves(this, graph);
    integers = new IntegerLanes(this, graph);
    floats = new FloatOps(this, graph);
  }

  static boolean isMask(Type type) {
    return type instanceof Type.Vector && type.lane() == Prim.BOOL;
  }

  static Declined unsupported(Apply apply) {
    Type operand = apply.args().getLast().type();
    return new Declined(Cause.UNSUPPORTED, apply.op() + " of " + operand + " in machine code", 0);
  }

  void requireFits(Type type) {
    if (type instanceof Type.Vector
        && (Graph.bytes(type) > graph.features.vectorBytes()
            || type.lanes() < 2
            || Integer.bitCount(type.lanes()) != 1)) {
      throw new Declined(Cause.NOT_VECTORIZABLE, "no register holds " + type, 0);
    }
  }

  void bind(Var variable, Node node) {
    nodes.put(variable, node);
  }

  /** A variable that stands for a node, so that expressions can be built on it. */
  Var name(Node node, Type type) {
    Var variable = new Var(type, "node");
    bind(variable, node);
    return variable;
  }

  /** Gives registers to variables that take their values from two places. */
  List<Node> declare(
      List<Var> variables, List<? extends Expr> mostly, List<? extends Expr> also, int depth) {
    List<Node> declared = new ArrayList<>();
    for (int i = 0; i < variables.size(); i++) {
      Var variable = variables.get(i);
      Type type = variable.type();
      requireFits(type);
      Node node =
          isMask(type)
              ? masks.declare(variable, mostly.get(i), also.get(i), depth)
              : new Node(Node.Kind.VARIABLE, Graph.bank(type), Graph.size(type), depth);
      bind(variable, node);
      declared.add(node);
    }
    return declared;
  }

  /** The values in the form in which the declared variables hold them. */
  List<Node> assigned(List<Var> variables, List<Expr> sources) {
    List<Node> assigned = new ArrayList<>();
    for (int i = 0; i < variables.size(); i++) {
      Expr source = sources.get(i);
      assigned.add(isMask(source.type()) ? masks.like(variables.get(i), source) : of(source));
    }
    return assigned;
  }

  /** The node of a variable, or of any expression that is no mask. */
  Node of(Expr expr) {
    Node node = nodes.get(expr);
    if (node == null) {
      requireFits(expr.type());
      if (expr instanceof Apply apply) {
        Node direct = select(apply);
        node = direct != null ? direct : of(Expansions.expand(apply));
      } else if (expr instanceof Const constant) {
        boolean general = Graph.bank(expr.type()) == Bank.GENERAL;
        node = general ? graph.integer(constant.bits()) : graph.splat(expr.type(), constant.bits());
      } else {
        throw new IllegalArgumentException(expr + " is not defined");
      }
      nodes.put(expr, node);
    }
    return node;
  }

  /** Null where the operation has to be expanded into others. */
  private @Nullable Node select(Apply apply) {
    Op.Form form = apply.op().form();
    if (apply.is(Op.ADDRESS)) {
      Expr pointer = name(of(apply.arg(0)), Prim.LONG);
      return of(Raw.as(Op.CONVERT, Prim.INT, Raw.of(Op.AND, pointer, 63)));
    } else if (form == Op.Form.REFERENCE || form == Op.Form.LIBRARY || apply.type().isReference()) {
      throw unsupported(apply);
    } else if (form == Op.Form.SPECIAL) {
      return moves.select(apply);
    } else if (form == Op.Form.CAST) {
      return conversions.select(apply);
    } else if (form == Op.Form.COMPARE) {
      return conditions.value(conditions.of(apply));
    } else if (Graph.bank(apply.type()) == Bank.GENERAL) {
      return scalars.select(apply);
    } else if (form == Op.Form.CHOICE) {
      return choose(apply);
    }
    return apply.type().lane().isFloating() ? floats.select(apply) : integers.select(apply);
  }

  private Node choose(Apply choice) {
    Expr condition = choice.arg(0);
    if (isMask(condition.type())) {
      return masks.select(condition, choice.arg(1), choice.arg(2));
    }
    Expr then = asLanes(choice.arg(1));
    Expr mask =
        choice.type() instanceof Prim
            ? inFirstLane(condition)
            : Raw.as(Op.BROADCAST, then.type().withLane(Prim.BOOL), condition);
    return masks.select(mask, then, asLanes(choice.arg(2)));
  }

  /** A scalar condition as a mask. Comparisons of floating point stay in vector registers. */
  private Expr inFirstLane(Expr condition) {
    if (condition.is(Op.NOT)) {
      return Raw.of(Op.NOT, inFirstLane(condition.arg(0)));
    } else if (condition instanceof Apply compare
        && compare.op().form() == Op.Form.COMPARE
        && compare.arg(0).type().lane().isFloating()) {
      return Raw.of(compare.op(), asLanes(compare.arg(0)), asLanes(compare.arg(1)));
    }
    return Raw.as(Op.BROADCAST, new Type.Vector(Prim.BOOL, 2), condition);
  }

  /** A floating-point scalar as the first of two lanes; a vector as it is. */
  Expr asLanes(Expr value) {
    if (value.type() instanceof Prim prim) {
      Type type = new Type.Vector(prim, 2);
      return value instanceof Const known ? new Const(type, known.bits()) : name(of(value), type);
    }
    return value;
  }
}
