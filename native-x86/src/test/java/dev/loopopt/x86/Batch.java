package dev.loopopt.x86;

import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/**
 * One routine that tries many expressions on operands of given lane types. The first two operands
 * run through all pairs of edge values, and then through random ones.
 */
final class Batch {
  private static final int PAIRS = Data.EDGES * Data.EDGES;
  private static final int LENGTH = PAIRS + 64;

  private final Machine machine;
  private final Prim result;
  private final List<Prim> operands;
  private final List<Var> params = new ArrayList<>();
  private final Builder body = new Builder();
  private int cases;

  Batch(Machine machine, Prim result, Prim... operands) {
    this.machine = machine;
    this.result = result;
    this.operands = List.of(operands);
    for (Prim operand : operands) {
      params.add(Data.arrayOf(operand));
    }
    params.add(Data.arrayOf(result));
  }

  /**
   * Adds an expression on operands of {@code lanes} lanes, if the target supports all its parts.
   */
  void add(int lanes, Function<List<Expr>, Expr> build) {
    Var index = new Var(Prim.INT, "i");
    Builder loop = new Builder();
    List<Expr> args = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      args.add(
          Data.load(loop, params.get(i), index, Data.type(operands.get(i), lanes), Const.TRUE));
    }
    Expr value = build.apply(args);
    Data.store(loop, params.getLast(), Exprs.add(index, (long) cases * LENGTH), value, Const.TRUE);
    if (Machine.supports(machine.backend().target(), loop.build())) {
      int step = Math.max(lanes, value.type().lanes());
      Loop.Range range = new Loop.Range(index, Const.of(0), Const.of(LENGTH), step);
      body.add(new Loop(List.of(), range, List.of(), List.of(), loop.build(), 0));
      cases++;
    }
  }

  /** Returns the number of expressions that were checked. */
  int check(String what) {
    Random random = new Random(1);
    List<Object> args = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      Prim lane = operands.get(i);
      int period = i == 0 ? 1 : Data.EDGES;
      int edges = i < 2 && lane != Prim.BOOL ? PAIRS : 0;
      args.add(
          Data.array(
              lane,
              LENGTH,
              at ->
                  at < edges
                      ? Data.edge(lane, at / period % Data.EDGES)
                      : Data.random(lane, random)));
    }
    args.add(Data.array(result, cases * LENGTH, at -> 0));
    if (cases > 0) {
      machine.check(what + " of " + operands, Machine.routine(params, body.build()), args);
    }
    return cases;
  }
}
