package dev.loopopt.bytecode.emit;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Seeded routines with every kind of control flow, over arrays that may be short or null. */
final class RandomRoutines {
  private static final List<Prim> TYPES =
      List.of(Prim.INT, Prim.INT, Prim.LONG, Prim.DOUBLE, Prim.BYTE, Prim.UBYTE, Prim.BOOL);
  private static final List<Op> ARITHMETIC =
      List.of(Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.REM, Op.MIN, Op.MAX);

  private final Random random;
  private final Var ints = new Var(Type.of(int[].class), "ints");
  private final Var rows = new Var(Type.of(double[][].class), "rows");
  private final List<Var> scope = new ArrayList<>();

  private RandomRoutines(Random random) {
    this.random = random;
  }

  static Routine generate(long seed) {
    return new RandomRoutines(new Random(seed)).routine(3);
  }

  static Object[] arguments(long seed) {
    Random random = new Random(seed);
    double[][] rows = {random.doubles(8).toArray(), null, random.doubles(3).toArray()};
    return new Object[] {random.ints(8, -9, 9).toArray(), rows, random.nextInt(8)};
  }

  private Routine routine(int depth) {
    Var n = new Var(Prim.INT, "n");
    scope.add(n);
    Body body = body(depth, types(), List.of(), false);
    if (random.nextInt(4) == 0) {
      List<Expr> yields = new ArrayList<>(body.yields());
      yields.add(ints);
      body = new Body(body.statements(), yields);
    }
    return Kernels.routine(List.of(ints, rows, n), body);
  }

  private Body body(int depth, List<Prim> yields, List<Var> variables, boolean inLoop) {
    int outer = scope.size();
    scope.addAll(variables);
    Builder out = new Builder();
    for (int i = random.nextInt(4); i > 0; i--) {
      switch (random.nextInt(depth == 0 ? 2 : 7)) {
        case 0 -> accesses(out, ints);
        case 1 -> accesses(out, Exprs.row(rows, small()));
        case 2 -> branch(out, depth - 1);
        case 3, 4 -> loop(out, depth - 1);
        case 5 -> call(out, depth - 1);
        default -> {
          if (inLoop) {
            out.add(new Stmt.Break(value(Prim.BOOL, 2), values(yields), 0));
          }
        }
      }
    }
    Body body = out.build(values(yields));
    scope.subList(outer, scope.size()).clear();
    return body;
  }

  private void accesses(Builder out, Expr array) {
    Prim type = Exprs.elementType(array).lane();
    Expr index = small();
    Expr when = Exprs.and(Exprs.inBounds(array, index), value(Prim.BOOL, 1));
    for (int i = random.nextInt(3); i >= 0; i--) {
      add(
          out,
          random.nextBoolean()
              ? new Stmt.Load(new Var(type, "v"), array, index, when, 0)
              : new Stmt.Store(array, index, value(type, 3), when, 0));
    }
  }

  private void branch(Builder out, int depth) {
    List<Prim> types = types();
    Body then = body(depth, types, List.of(), false);
    Body otherwise = body(depth, types, List.of(), false);
    add(out, new Stmt.If(Builder.varsLike(then.yields()), value(Prim.BOOL, 2), then, otherwise, 0));
  }

  private void loop(Builder out, int depth) {
    List<Prim> types = types();
    List<Expr> inits = values(types);
    List<Var> carried = Builder.varsLike(inits);
    Var index = new Var(Prim.INT, "i");
    List<Var> variables = new ArrayList<>(carried);
    variables.add(index);
    Body body = body(depth, types, variables, true);
    Loop.Range range = new Loop.Range(index, Const.of(random.nextInt(3) - 1), small(), step());
    add(out, new Loop(Builder.varsLike(inits), range, carried, inits, body, 0));
    if (random.nextBoolean()) {
      Var k = new Var(Prim.INT, "k");
      Stmt leave = new Stmt.Break(Exprs.lt(small(), k), List.of(k), 0);
      Body counting = new Body(List.of(leave), List.of(Exprs.add(k, step())));
      add(out, new Loop(List.of(k.fresh()), null, List.of(k), List.of(small()), counting, 0));
    }
  }

  private void call(Builder out, int depth) {
    Routine callee = new RandomRoutines(random).routine(depth);
    List<Var> results = Builder.varsLike(callee.body().yields());
    add(out, new Stmt.Call(results, callee, List.of(ints, rows, value(Prim.INT, 1)), 0));
  }

  private void add(Builder out, Stmt statement) {
    out.add(statement);
    statement.results().stream().filter(v -> v.type() instanceof Prim).forEach(scope::add);
  }

  private int step() {
    return 1 + random.nextInt(3);
  }

  private Expr small() {
    return Exprs.add(Exprs.and(value(Prim.INT, 1), Const.of(7)), -random.nextInt(2));
  }

  private List<Prim> types() {
    return random.ints(random.nextInt(4), 0, TYPES.size()).mapToObj(TYPES::get).toList();
  }

  private List<Expr> values(List<Prim> types) {
    return types.stream().map(type -> value(type, random.nextInt(3))).toList();
  }

  private Expr value(Prim type, int depth) {
    if (depth == 0) {
      Expr leaf = random.nextInt(5) == 0 ? Const.of(random.nextInt(9) - 2) : pick(scope);
      return Exprs.convert(leaf, type);
    }
    if (random.nextInt(5) == 0) {
      return Exprs.select(value(Prim.BOOL, depth - 1), value(type, 0), value(type, depth - 1));
    }
    if (type != Prim.BOOL) {
      return Exprs.of(pick(ARITHMETIC), value(type, depth - 1), value(type, depth - 1));
    }
    Prim operand = pick(TYPES);
    Op op = pick(operand == type ? List.of(Op.AND, Op.OR, Op.XOR) : List.of(Op.EQ, Op.LT, Op.LE));
    Expr test = Exprs.of(op, value(operand, depth - 1), value(operand, depth - 1));
    return random.nextBoolean() ? test : Exprs.not(test);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
