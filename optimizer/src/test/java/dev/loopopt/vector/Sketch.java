package dev.loopopt.vector;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Interpreter;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Verifier;
import dev.loopopt.ir.Walk;
import dev.loopopt.ir.text.Printer;
import dev.loopopt.vector.Vectorizer.Request;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/** A counted loop written out by a test, which runs it as it is and in vectors. */
final class Sketch {
  private static final double[] ODD_NUMBERS = {0.0, -0.0, Double.NaN, 1e300, -1e300, 1, -1};

  final Var i = new Var(Prim.INT, "i");
  final Var n = new Var(Prim.INT, "n");
  Builder body = new Builder();

  private final Map<Var, Integer> lengths = new LinkedHashMap<>();
  private final List<Var> scalars = new ArrayList<>();
  private final Map<Var, Expr> inits = new LinkedHashMap<>();
  private final Map<Var, Expr> nexts = new HashMap<>();
  private Expr from = Const.of(0);

  Sketch(Consumer<Sketch> author) {
    author.accept(this);
  }

  /** An array of {@code perIteration * n} elements, so that any access too far fails. */
  Var array(Prim element, int perIteration) {
    Var array = new Var(new Type.Array(element), "a");
    lengths.put(array, -perIteration);
    return array;
  }

  Var array(Prim element) {
    return array(element, 1);
  }

  Var table(Prim element, int length) {
    Var array = new Var(new Type.Array(element), "table");
    lengths.put(array, length);
    return array;
  }

  Var scalar(Prim type) {
    scalars.add(new Var(type, "k"));
    return scalars.get(scalars.size() - 1);
  }

  Var carried(Expr init) {
    Var carried = new Var(init.type(), "c");
    inits.put(carried, init);
    return carried;
  }

  Var carried(Prim type) {
    return carried(scalar(type));
  }

  void next(Var carried, Expr value) {
    nexts.put(carried, value);
  }

  void startAt(int first) {
    from = Const.of(first);
  }

  /** The element of a new array at the index, promoted as Java promotes it. */
  Expr element(Prim type) {
    return load(array(type), i);
  }

  Expr unsignedByte() {
    return Vectors.with(Op.AND, element(Prim.BYTE), 255);
  }

  Expr load(Expr array, Expr index) {
    return load(array, index, Const.TRUE);
  }

  Expr load(Expr array, Expr index, Expr when) {
    Var value = new Var(Exprs.elementType(array), "v");
    body.add(new Stmt.Load(value, array, index, when, 1));
    return value.type().lane().bits() < Integer.SIZE ? Exprs.convert(value, Prim.INT) : value;
  }

  void store(Expr array, Expr index, Expr value, Expr when) {
    Expr element = Exprs.convert(value, Exprs.elementType(array).lane());
    body.add(new Stmt.Store(array, index, element, when, 1));
  }

  void store(Expr array, Expr index, Expr value) {
    store(array, index, value, Const.TRUE);
  }

  void output(Prim type, Expr value) {
    store(array(type), i, value);
  }

  void exit(Expr condition) {
    body.add(new Stmt.Break(condition, List.of(), 1));
  }

  /** The loop, whose first result is the index at which it stopped. */
  Loop loop() {
    List<Var> carried = new ArrayList<>(List.of(i.fresh()));
    List<Expr> first = new ArrayList<>(List.of(from));
    List<Expr> next = new ArrayList<>(List.of(Exprs.add(i, 1)));
    List<Expr> atExit = new ArrayList<>(List.of(i));
    for (Map.Entry<Var, Expr> variable : inits.entrySet()) {
      carried.add(variable.getKey());
      first.add(variable.getValue());
      next.add(nexts.get(variable.getKey()));
      atExit.add(variable.getKey());
    }
    Builder out = new Builder();
    for (Stmt statement : body.build().statements()) {
      out.add(
          statement instanceof Stmt.Break exit
              ? new Stmt.Break(exit.condition(), atExit, 1)
              : statement);
    }
    Loop.Range range = new Loop.Range(i, from, n, 1);
    return new Loop(Builder.varsLike(carried), range, carried, first, out.build(next), 1);
  }

  Body vectorized(Request request) {
    Body prepared = Vectorizer.prepare(loop());
    List<Stmt> statements = prepared.statements();
    Loop loop = (Loop) statements.get(statements.size() - 1);
    Builder out = new Builder();
    statements.subList(0, statements.size() - 1).forEach(out::add);
    List<Expr> results = out.addAll(Vectorizer.vectorize(loop, request));
    return out.build(results.subList(0, prepared.yields().size()));
  }

  /** Compares results and arrays at lengths around the vector's, and returns the vector code. */
  Body check(Request request, int... trips) {
    Body code = vectorized(request);
    assertFalse(lanes(code) < 2, "nothing is loaded or stored in vectors");
    List<Var> params = new ArrayList<>(List.of(n));
    params.addAll(scalars);
    params.addAll(lengths.keySet());
    Routine scalar = new Routine("scalar", Routine.Backend.BYTECODE, params, Body.of(loop()));
    Routine vector = new Routine("vector", Routine.Backend.BYTECODE, params, code);
    Verifier.verify(vector);
    for (int count : trips) {
      assertArrayEquals(
          outcome(scalar, count),
          outcome(vector, count),
          () -> count + " iterations of\n" + Printer.print(scalar) + Printer.print(vector));
    }
    return code;
  }

  /** The lanes of the widest vector that is loaded or stored. */
  static int lanes(Body code) {
    return Walk.all(code, Stmt.Access.class).stream()
        .mapToInt(access -> access.type().lanes())
        .max()
        .orElse(0);
  }

  private Object[] outcome(Routine routine, int trips) {
    Random random = new Random(trips * 7919L);
    // Few distinct values make ties, matches and long runs; many reach the ends of each type.
    int variety = trips % 3;
    List<Object> args = new ArrayList<>(List.of(trips));
    scalars.forEach(scalar -> args.add(value(scalar.type().lane(), variety, random)));
    lengths.forEach(
        (array, length) -> {
          Prim element = Exprs.elementType(array).lane();
          Object values =
              Array.newInstance(element.javaClass(), length < 0 ? -length * trips : length);
          for (int k = 0; k < Array.getLength(values); k++) {
            Array.set(values, k, value(element, variety, random));
          }
          args.add(values);
        });
    args.addAll(Interpreter.run(routine, List.copyOf(args), null));
    return args.toArray();
  }

  private static Object value(Prim type, int variety, Random random) {
    if (type.isFloating()) {
      double real =
          variety == 0
              ? ODD_NUMBERS[random.nextInt(ODD_NUMBERS.length)]
              : variety == 1 ? -random.nextInt(3) * 0.0 : random.nextGaussian();
      return type == Prim.FLOAT ? (Object) (float) real : (Object) real;
    }
    long near = random.nextInt(5) - 2L;
    long bits =
        variety == 0
            ? near
            : variety == 1 && random.nextBoolean()
                ? type.max() + near
                : random.nextLong() >> random.nextInt(64);
    return switch (type) {
      case BYTE -> (Object) (byte) bits;
      case SHORT -> (Object) (short) bits;
      case CHAR -> (Object) (char) bits;
      case INT -> (Object) (int) bits;
      default -> (Object) bits;
    };
  }
}
