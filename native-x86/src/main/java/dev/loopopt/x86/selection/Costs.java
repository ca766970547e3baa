package dev.loopopt.x86.selection;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.remark.Declined;
import dev.loopopt.x86.machine.Features;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Prices an operation by selecting its instructions, so that prices and code cannot disagree. */
public final class Costs {
  private static final double LOAD = 0.5;
  private static final double STORE = 1;
  private static final double GATHERED_LANE = 1.75;
  private static final double GATHERED_LANE_WITHOUT_AVX512 = 2.25;
  private static final double SCATTERED_LANE = 3;

  /** AVX2's masked store is microcoded on AMD processors. */
  private static final double MASKED_STORE_WITHOUT_AVX512 = 5;

  private final Values values;
  private final Set<Node> counted = new HashSet<>();

  private Costs(Features features) {
    values = new Values(features);
  }

  /** The cycles at full throughput; infinite if the operation does not compile. */
  public static double of(Apply operation, Features features) {
    try {
      return new Costs(features).operation(narrowed(operation));
    } catch (Declined unsupported) {
      return Double.POSITIVE_INFINITY;
    }
  }

  /** As {@link #of(Apply, Features)}. */
  public static double of(Stmt.Access access, Features features) {
    try {
      return new Costs(features).access(access);
    } catch (Declined unsupported) {
      return Double.POSITIVE_INFINITY;
    }
  }

  private double operation(Apply operation) {
    Type type = operation.type();
    List<Expr> args = new ArrayList<>();
    for (Expr arg : operation.args()) {
      args.add(standIn(arg, type));
    }
    Apply alone = Apply.of(operation.op(), type, args);
    Var result = new Var(type, "result");
    values.declare(List.of(result), List.of(alone), List.of(alone), 1);
    return cycles(values.assigned(List.of(result), List.of(alone)).get(0));
  }

  private double access(Stmt.Access access) {
    Type type = access.type();
    Expr when = access.when().type() == Prim.BOOL ? Const.TRUE : standIn(access.when(), type);
    Expr array = access.array();
    Stmt.Access alone =
        access instanceof Stmt.Load load
            ? new Stmt.Load(load.result(), array, access.index(), when, 0)
            : new Stmt.Store(array, access.index(), unknown(type, type, 1), when, 0);
    Node address = values.graph.address(values.graph.integer(0), null, 1, 0);
    Node selected = new Accesses(values).select(alone, address, 1);
    if (access.index().type() instanceof Type.Vector) {
      double gathered = values.graph.hasAvx512() ? GATHERED_LANE : GATHERED_LANE_WITHOUT_AVX512;
      return type.lanes() * (selected.isLoad() ? gathered : SCATTERED_LANE);
    } else if (selected.isLoad()) {
      return LOAD;
    }
    return Accesses.isUnmasked(alone) || values.graph.hasAvx512()
        ? STORE
        : MASKED_STORE_WITHOUT_AVX512;
  }

  /** An operand that costs nothing, and shows the selector what the real one would. */
  private Expr standIn(Expr operand, Type reader) {
    Type type = operand.type();
    if (operand instanceof Const || operand.is(Op.LANES)) {
      return operand;
    }
    return operand.is(Op.BROADCAST)
        ? Raw.as(Op.BROADCAST, type, unknown(type.lane(), reader, 0))
        : unknown(type, reader, 1);
  }

  /** Longs that were ints multiply in one instruction, as ints do. */
  private static Apply narrowed(Apply operation) {
    if (operation.is(Op.MUL)
        && operation.type() instanceof Type.Vector vector
        && vector.lane() == Prim.LONG
        && operation.args().stream().allMatch(IntegerLanes::fitsInt)) {
      Type ints = new Type.Vector(Prim.INT, 2 * vector.lanes());
      return Apply.of(Op.MUL, ints, List.of(new Var(ints, "a"), new Var(ints, "b")));
    }
    return operation;
  }

  /** A mask is taken to have the lane width of its reader. */
  private Var unknown(Type type, Type reader, int depth) {
    Var variable = new Var(type, "operand");
    boolean sameLanes = reader.lanes() == type.lanes() && !Values.isMask(reader);
    Expr source =
        Values.isMask(type) && sameLanes ? Raw.of(Op.EQ, new Var(reader, "lanes"), 0) : variable;
    values.declare(List.of(variable), List.of(source), List.of(source), depth);
    return variable;
  }

  private double cycles(Node node) {
    if (node.depth == 0 || !counted.add(node)) {
      return 0;
    }
    double sum = node.kind == Node.Kind.PURE ? node.opcode.traits().cycles() : 0;
    for (Node operand : node.operands()) {
      sum += cycles(operand);
    }
    return sum;
  }
}
