package dev.loopopt.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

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
import dev.loopopt.ir.Var;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.x86.linking.CodeMemory;
import dev.loopopt.x86.machine.Features;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Calls, and the life of machine code. */
class X86BackendTest {
  private static final int PAGE = 4096;

  private final Machine machine = new Machine(Features.AVX2);
  private final Var x = new Var(Prim.INT, "x");
  private final Routine increment =
      Machine.routine(List.of(x), Body.yielding(List.of(Exprs.add(x, 1))));

  @Test
  void passesAndReturnsEveryPrimitive() {
    List<Var> params = Arrays.stream(Prim.values()).map(type -> new Var(type, "p")).toList();
    List<Object> args =
        params.stream().map(p -> Data.box(p.type().lane(), 0xC0F0_8000_C1F0_8083L)).toList();
    for (Var param : params) {
      machine.check("as it is", Machine.routine(params, Body.yielding(List.of(param))), args);
      Body widened = Body.yielding(List.of(Exprs.convert(param, Prim.LONG)));
      machine.check("widened", Machine.routine(params, widened), args);
    }
  }

  @Test
  void takesNullForAnArrayThatItDoesNotAccess() {
    Var array = Data.arrayOf(Prim.INT);
    Builder out = new Builder();
    out.forEach(Const.of(0), x, (body, i) -> body.store(array, i, i));
    Routine fill = Machine.routine(List.of(array, x), out.build(List.of(x)));
    assertEquals(0, Machine.call(machine.backend().compile(fill), Arrays.asList(null, 0)));
  }

  @Test
  void runsPinnedExpressionsInALoopThatOnlyABreakEnds() {
    Var value = new Var(Prim.INT, "value");
    Var steps = new Var(Prim.INT, "steps");
    Builder body = new Builder();
    body.add(new Stmt.Break(Exprs.eq(value, Const.of(1)), List.of(value, steps), 0));
    Var odd = body.let("odd", Exprs.eq(Exprs.and(value, Const.of(1)), Const.of(1)));
    Expr next =
        Exprs.select(odd, Exprs.add(Exprs.mul(value, 3), 1), Exprs.of(Op.DIV, value, Const.of(2)));
    List<Var> carried = List.of(value, steps);
    Body iteration = body.build(List.of(next, Exprs.add(steps, 1)));
    Loop loop =
        new Loop(Builder.varsLike(carried), null, carried, List.of(x, Const.of(0)), iteration, 0);
    Body collatz = new Body(List.of(loop), List.of(loop.results().get(1)));
    MethodHandle handle = machine.backend().compile(Machine.routine(List.of(x), collatz));
    assertEquals(111, Machine.call(handle, List.of(27)));
  }

  @Test
  void declinesPastItsMemoryLimitAndFreesDeadCode() throws InterruptedException {
    CodeMemory memory = new CodeMemory(2 * PAGE);
    X86Backend backend = new X86Backend(Features.AVX2, memory);
    MethodHandle kept = backend.compile(increment);
    List<MethodHandle> dropped = new ArrayList<>(List.of(backend.compile(increment)));
    assertEquals(
        Cause.LIMIT, assertThrows(Declined.class, () -> backend.compile(increment)).reason());
    assertEquals(2, Machine.call(dropped.get(0), List.of(1)));
    dropped.clear();
    for (int i = 0; i < 500 && memory.usedBytes() > PAGE; i++) {
      System.gc();
      Thread.sleep(10);
    }
    assertEquals(PAGE, memory.usedBytes());
    assertEquals(42, Machine.call(kept, List.of(41)));
  }
}
