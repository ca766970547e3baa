package dev.loopopt.x86;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Arithmetic;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Interpreter;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Verifier;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntToLongFunction;

/** Awkward values, and the IR that reads and writes any type through a Java array. */
public final class Data {
  public static final List<Prim> ELEMENTS =
      List.of(Prim.BYTE, Prim.SHORT, Prim.CHAR, Prim.INT, Prim.LONG, Prim.FLOAT, Prim.DOUBLE);

  /** How many {@link #edge} values each type has. */
  static final int EDGES = 16;

  private static final double[] REALS = {
    0.0,
    -0.0,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    0.5,
    -0.5,
    2.5,
    -1.75,
    0x1p31,
    -0x1p31 - 300,
    0x1p63,
    0x1p23 + 1,
    0x1p52 + 1
  };

  private Data() {}

  static long edge(Prim type, int number) {
    if (type.isFloating()) {
      boolean single = type == Prim.FLOAT;
      double belowHalf = single ? Math.nextDown(0.5f) : Math.nextDown(0.5);
      double least = single ? Float.MIN_VALUE : Double.MIN_VALUE;
      double value = number < REALS.length ? REALS[number] : number % 2 == 0 ? belowHalf : least;
      return Arithmetic.fromDouble(type, value);
    }
    long[] integers = {
      0,
      1,
      -1,
      2,
      7,
      type.min(),
      type.max(),
      type.min() + 1,
      type.bits(),
      128,
      255,
      -129,
      0x8000,
      0x80000000L,
      0x4000004000000001L,
      0x9E3779B97F4A7C15L
    };
    return type.wrap(integers[number]);
  }

  static long random(Prim type, Random random) {
    if (random.nextInt(4) == 0) {
      return edge(type, random.nextInt(EDGES));
    }
    return type.isFloating()
        ? Arithmetic.fromDouble(type, Math.scalb(random.nextGaussian(), random.nextInt(12)))
        : type.wrap(random.nextLong() >> random.nextInt(64));
  }

  /** The element type of the array that holds a lane type. */
  static Prim element(Prim lane) {
    return lane == Prim.BOOL || lane == Prim.UBYTE ? Prim.BYTE : lane;
  }

  public static Var arrayOf(Prim lane) {
    return new Var(new Type.Array(element(lane)), lane + "s");
  }

  static Object array(Prim lane, int length, IntToLongFunction bits) {
    Prim element = element(lane);
    Object array = Array.newInstance(element.javaClass(), length);
    for (int i = 0; i < length; i++) {
      Array.set(array, i, box(element, bits.applyAsLong(i)));
    }
    return array;
  }

  static Object box(Prim type, long bits) {
    return Objects.requireNonNull(new Interpreter(null).evaluate(new Const(type, bits)));
  }

  /** A scalar for one lane, else a vector. */
  public static Type type(Prim lane, int lanes) {
    return lanes == 1 ? lane : new Type.Vector(lane, lanes);
  }

  public static Expr load(Builder out, Var array, Expr index, Type type, Expr when) {
    Var loaded = new Var(type.withLane(element(type.lane())), "v");
    out.add(new Stmt.Load(loaded, array, index, when, 0));
    return convert(loaded, type.lane());
  }

  public static void store(Builder out, Var array, Expr index, Expr value, Expr when) {
    out.add(new Stmt.Store(array, index, convert(value, element(value.type().lane())), when, 0));
  }

  static Expr convert(Expr value, Prim to) {
    return value.type().lane() == to ? value : apply(Op.CONVERT, value.type().withLane(to), value);
  }

  /** Exactly this operation, unsimplified. */
  public static Apply apply(Op op, Type type, Expr... args) {
    return Apply.of(op, type, List.of(args));
  }

  static boolean isTyped(Apply operation) {
    try {
      Verifier.verify("typing", Body.yielding(List.of(operation)), operation.vars());
      return true;
    } catch (Verifier.Invalid invalid) {
      return false;
    }
  }

  public static Apply positions(int... positions) {
    List<Expr> constants = Arrays.stream(positions).<Expr>mapToObj(Const::of).toList();
    return Apply.of(Op.LANES, new Type.Vector(Prim.INT, positions.length), constants);
  }
}
