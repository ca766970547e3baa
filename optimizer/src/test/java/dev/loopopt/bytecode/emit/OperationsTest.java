package dev.loopopt.bytecode.emit;

import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Arithmetic;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Verifier;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every scalar operation on every type, at the values where arithmetic is odd. */
class OperationsTest {
  private static final double[] REALS = {
    0, -0.0, 1, -0.5, 2.5, 0.1, 300.7, -70000.2, 3e9, -1e30, Double.NaN, Double.POSITIVE_INFINITY
  };

  @ParameterizedTest
  @EnumSource(Prim.class)
  void computesWhatTheInterpreterDoes(Prim type) {
    Var a = new Var(type, "a");
    Var b = new Var(type, "b");
    List<Var> params = List.of(a, b);
    List<Expr> operations = new ArrayList<>();
    for (Op op : Op.values()) {
      if (op.isLanewise() || op == Op.REINTERPRET) {
        for (Prim result : Prim.values()) {
          Expr operation = Apply.of(op, result, List.<Expr>of(a, b, a).subList(0, op.arity()));
          if (isValid(operation, params)) {
            operations.add(operation);
          }
        }
      }
    }
    assertFalse(operations.isEmpty());
    Routine routine = Kernels.routine(params, Body.yielding(operations));
    MethodHandle kernel = Kernels.load(routine);
    for (long x : edges(type)) {
      for (long y : edges(type)) {
        Kernels.assertRunsAsInterpreted(
            routine, kernel, () -> new Object[] {Kernels.box(type, x), Kernels.box(type, y)});
      }
    }
  }

  private static boolean isValid(Expr operation, List<Var> params) {
    try {
      Verifier.verify("probe", Body.yielding(List.of(operation)), params);
      return true;
    } catch (Verifier.Invalid e) {
      return false;
    }
  }

  private static long[] edges(Prim type) {
    if (type.isFloating()) {
      return Arrays.stream(REALS).mapToLong(x -> Arithmetic.fromDouble(type, x)).toArray();
    }
    return new long[] {
      0, 1, -1, 3, 8, 17, 33, 64, 200, -129, 0x5A3C_96E1_7B2D_4F80L, type.min(), type.max()
    };
  }
}
