package dev.loopopt.bytecode.emit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.vector.NativeBackend;
import dev.loopopt.vector.Target;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class KernelLoaderTest {
  private static final Type.Instance COUNTER = (Type.Instance) Type.of(Counter.class);

  static class Counter {
    long total;

    long twice() {
      return 2 * total;
    }
  }

  static final class Special extends Counter {}

  @Test
  void randomRoutinesRunAsInterpreted() {
    for (long seed = 0; seed < 250; seed++) {
      Routine routine = RandomRoutines.generate(seed);
      MethodHandle kernel = Kernels.load(routine);
      for (int run = 0; run < 3; run++) {
        long inputs = seed * 3 + run;
        Kernels.assertRunsAsInterpreted(routine, kernel, () -> RandomRoutines.arguments(inputs));
      }
    }
  }

  @Test
  void referenceOperationsAreTotal() {
    Var object = new Var(Type.Instance.OBJECT, "o");
    List<Expr> yields = new ArrayList<>();
    for (Class<?> tested : List.of(Counter.class, int[].class, Counter[][].class)) {
      Type type = Type.of(tested);
      yields.add(Exprs.apply(Op.INSTANCE_OF, Prim.BOOL, object, Const.zero(type)));
      yields.add(Exprs.apply(Op.HAS_CLASS, Prim.BOOL, object, Const.zero(type)));
      yields.add(Exprs.apply(Op.AS, type, object));
    }
    Expr rows = yields.get(yields.size() - 1);
    for (int index = -1; index <= 2; index++) {
      yields.add(Exprs.length(Exprs.row(rows, Const.of(index))));
    }
    Routine routine = Kernels.routine(List.of(object), Body.yielding(yields));
    MethodHandle kernel = Kernels.load(routine);
    for (Object value :
        Arrays.asList(null, new Counter(), new Special(), new int[1], new Special[2][5], "text")) {
      Kernels.assertRunsAsInterpreted(routine, kernel, () -> new Object[] {value});
    }
  }

  @Test
  void reachesFieldsAndMethods() {
    Var counter = new Var(COUNTER, "counter");
    FieldRef total = new FieldRef(COUNTER, "total", Prim.LONG, false);
    MethodRef twice = new MethodRef(MethodRef.Kind.VIRTUAL, COUNTER, "twice", List.of(), Prim.LONG);
    Type.Instance math = (Type.Instance) Type.of(Math.class);
    MethodRef negate =
        new MethodRef(MethodRef.Kind.STATIC, math, "negateExact", List.of(Prim.LONG), Prim.LONG);
    Builder out = new Builder();
    Var old = new Var(Prim.LONG, "old");
    out.add(new Stmt.GetField(old, total, counter, 0));
    out.add(new Stmt.PutField(total, counter, Exprs.add(old, 5), 0));
    List<Expr> doubled = out.add(new Stmt.Call(List.of(old.fresh()), twice, List.of(counter), 0));
    List<Expr> result = out.add(new Stmt.Call(List.of(old.fresh()), negate, doubled, 0));
    Routine routine = Kernels.routine(List.of(counter), out.build(result));
    Counter live = new Counter();
    live.total = 2;
    assertArrayEquals(
        new Object[] {-14L}, Kernels.run(routine, Kernels.load(routine), new Object[] {live}));
    assertEquals(7, live.total);
  }

  @Test
  void compilesEachNativeRoutineOnce() {
    Var array = new Var(Type.of(int[].class), "a");
    Var at = new Var(Prim.INT, "at");
    Builder inner = new Builder();
    inner.store(array, at, Exprs.add(inner.load(array, at), at));
    Routine bump = new Routine("bump", Routine.Backend.NATIVE, List.of(array, at), inner.build());
    Var data = array.fresh();
    Builder out = new Builder();
    out.forEach(
        Const.of(1),
        Exprs.length(data),
        (body, i) -> {
          body.add(new Stmt.Call(List.of(), bump, List.of(data, i), 0));
          body.add(new Stmt.Call(List.of(), bump, List.of(data, i), 0));
        });
    Routine routine = Kernels.routine(List.of(data), out.build());
    List<Routine> compiled = new ArrayList<>();
    NativeBackend backend =
        new NativeBackend() {
          @Override
          public MethodHandle compile(Routine callee) {
            compiled.add(callee);
            return Kernels.load(callee);
          }

          @Override
          public Target target() {
            throw new UnsupportedOperationException();
          }

          @Override
          public String disassemble(Routine callee) {
            throw new UnsupportedOperationException();
          }
        };
    MethodHandle kernel = KernelLoader.load(routine, Kernels.MEMBERS, backend);
    Kernels.assertRunsAsInterpreted(routine, kernel, () -> new Object[] {new int[] {4, 5, 6}});
    assertEquals(1, compiled.size());
  }

  @Test
  void refusesAMethodThatHotSpotWouldInterpret() {
    Var array = new Var(Type.of(int[].class), "a");
    Builder out = new Builder();
    for (int i = 0; i < 2000; i++) {
      out.store(array, Const.of(i), Const.of(i));
    }
    Routine routine = Kernels.routine(List.of(array), out.build());
    assertEquals(Cause.LIMIT, assertThrows(Declined.class, () -> Kernels.load(routine)).reason());
  }
}
