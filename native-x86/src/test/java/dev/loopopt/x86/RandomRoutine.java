package dev.loopopt.x86;

import static dev.loopopt.x86.Data.apply;

import dev.loopopt.ir.Apply;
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
import dev.loopopt.vector.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A seeded routine with nested control flow, many parameters and more live values than registers.
 */
final class RandomRoutine {
  private static final int LENGTH = 256;
  private static final List<Op> OPS =
      Arrays.stream(Op.values()).filter(op -> op.form() == Op.Form.SAME).toList();

  private final Random random;
  private final Target target;
  private final int lanes;
  private final List<Prim> prims = new ArrayList<>(List.of(Prim.BOOL, Prim.BOOL, Prim.INT));
  private final List<Var> params = new ArrayList<>();
  private final List<Object> args = new ArrayList<>();
  private final List<Expr> known = new ArrayList<>();

  /** Values from 0 to 7, of which indices are made. */
  private final List<Expr> small = new ArrayList<>();

  private final Routine routine;

  RandomRoutine(long seed, Target target) {
    this.random = new Random(seed * 7919);
    this.target = target;
    this.lanes = 2 << random.nextInt(Integer.numberOfTrailingZeros(target.vectorBytes() / 8));
    for (int i = 0; i < 3; i++) {
      prims.add(pick(Data.ELEMENTS));
    }
    for (int i = 0, count = prims.size() + random.nextInt(18); i < count; i++) {
      Prim lane = prims.get(i % prims.size());
      params.add(Data.arrayOf(lane));
      args.add(Data.array(lane, LENGTH, at -> Data.random(lane, random)));
      boolean counts = lane == Prim.INT;
      Var scalar = new Var(lane, "p");
      params.add(scalar);
      args.add(Data.box(lane, counts ? random.nextInt(8) : Data.random(lane, random)));
      (counts ? small : known).add(scalar);
    }
    Body body = body(0, List.of(pick(prims)), null);
    routine = new Routine("random", Routine.Backend.NATIVE, params, body, seed % 2 == 0);
  }

  Routine routine() {
    return routine;
  }

  List<Object> args() {
    return args;
  }

  /** {@code exits} are the types of the results of the loop whose body this is. */
  private Body body(int depth, List<Type> yields, @Nullable List<Type> exits) {
    int knownBefore = known.size();
    Builder out = new Builder();
    for (int i = 2 + random.nextInt(depth == 0 ? 30 : 8); i > 0; i--) {
      int choice = random.nextInt(depth < 3 ? 10 : 8);
      if (choice < 7) {
        access(out, choice < 4);
      } else if (choice == 7 && exits != null) {
        Expr rare = Exprs.and(value(Prim.BOOL, 2), value(Prim.BOOL, 2));
        out.add(new Stmt.Break(rare, values(exits), 0));
      } else if (choice == 8) {
        List<Type> types = types(4);
        Expr condition = value(Prim.BOOL, 3);
        known.addAll(
            out.branch(condition, body(depth + 1, types, null), body(depth + 1, types, null)));
      } else if (choice == 9) {
        known.addAll(out.add(loop(depth)));
      }
    }
    if (depth == 0) {
      for (Expr value : List.copyOf(known)) {
        Data.store(out, array(value.type().lane()), index(), value, Const.TRUE);
      }
    }
    Body body = out.build(values(yields));
    known.subList(knownBefore, known.size()).clear();
    return body;
  }

  private Loop loop(int depth) {
    List<Type> types = types(random.nextInt(4) == 0 ? 70 : 8);
    List<Expr> inits = values(types);
    List<Var> carried = Builder.varsLike(inits);
    Var index = new Var(Prim.INT, "i");
    Expr from = random.nextBoolean() ? Const.of(0) : Exprs.and(pick(small), Const.of(3));
    Loop.Range range = new Loop.Range(index, from, pick(small), 1 + random.nextInt(3));
    known.addAll(carried);
    small.add(index);
    Body body = body(depth + 1, types, types);
    small.remove(index);
    known.removeAll(carried);
    return new Loop(Builder.varsLike(inits), range, carried, inits, body, 0);
  }

  private void access(Builder out, boolean loads) {
    Type type = type();
    Expr index = index();
    if (type.lanes() > 1 && random.nextInt(5) == 0) {
      Type indices = type.withLane(Prim.INT);
      index = Exprs.and(value(indices, 1), new Const(indices, LENGTH - 1));
    }
    Expr when = random.nextInt(3) == 0 ? value(type.withLane(Prim.BOOL), 2) : Const.TRUE;
    Builder trial = new Builder();
    Expr value = loads ? Data.load(trial, array(type.lane()), index, type, when) : value(type, 3);
    if (!loads) {
      Data.store(trial, array(type.lane()), index, value, when);
    }
    if (Machine.supports(target, trial.build())) {
      out.addAll(trial.build());
      known.add(value);
    }
  }

  private Expr index() {
    Expr offset = Const.of(random.nextInt(100));
    Expr term =
        switch (random.nextInt(5)) {
          case 0 -> Exprs.mul(small.getLast(), pick(small));
          case 1 -> Exprs.mul(small.getLast(), random.nextInt(9));
          case 2 -> Exprs.sub(Const.of(7), small.getLast());
          case 3 -> Exprs.and(value(Prim.INT, 1), Const.of(63));
          default -> Const.of(0);
        };
    return Exprs.add(Exprs.add(term, pick(small)), offset);
  }

  private Var array(Prim lane) {
    Type type = Data.arrayOf(lane).type();
    return pick(params.stream().filter(param -> param.type().equals(type)).toList());
  }

  private List<Type> types(int most) {
    return Stream.generate(this::type).limit(random.nextInt(most)).toList();
  }

  private Type type() {
    return Data.type(pick(prims), random.nextInt(3) == 0 ? 1 : lanes);
  }

  private List<Expr> values(List<Type> types) {
    return types.stream().map(type -> value(type, random.nextInt(4))).toList();
  }

  private Expr value(Type type, int height) {
    if (height > 0) {
      Apply operation = operation(type, height - 1);
      if (Data.isTyped(operation) && target.supports(operation)) {
        return operation;
      }
    }
    List<Expr> fitting = known.stream().filter(value -> value.type().equals(type)).toList();
    return fitting.isEmpty() || random.nextInt(8) == 0
        ? new Const(type, Data.random(type.lane(), random))
        : pick(fitting);
  }

  private Apply operation(Type type, int height) {
    Type other = type.withLane(pick(prims));
    int choice = random.nextInt(8);
    if (choice == 0) {
      return apply(Op.CONVERT, type, value(other, height));
    } else if (choice == 1) {
      Expr condition = value(type.withLane(Prim.BOOL), height);
      return apply(Op.SELECT, type, condition, value(type, height), value(type, height));
    } else if (choice == 2) {
      return type.lanes() > 1
          ? apply(Op.BROADCAST, type, value(type.lane(), height))
          : type != Prim.LONG
              ? apply(Op.EXTRACT, type, value(Data.type(type.lane(), lanes), height), Const.of(1))
              : apply(Op.MASK_BITS, type, value(Data.type(Prim.BOOL, lanes), height));
    } else if (type.lane() == Prim.BOOL && choice < 6) {
      Op compare = pick(List.of(Op.EQ, Op.LT, Op.LE));
      return apply(compare, type, value(other, height), value(other, height));
    }
    List<Op> common =
        type.lane() == Prim.BOOL
            ? List.of(Op.AND, Op.OR, Op.XOR, Op.NOT)
            : List.of(Op.ADD, Op.SUB, Op.MUL);
    Op op = pick(type.lane() == Prim.BOOL || random.nextBoolean() ? common : OPS);
    List<Expr> operands = new ArrayList<>();
    while (operands.size() < op.arity()) {
      operands.add(value(type, height));
    }
    return Apply.of(op, type, operands);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
