package dev.loopopt.bytecode.emit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loopopt.bytecode.Variant;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.remark.Declined;
import dev.loopopt.support.Rows;
import dev.loopopt.support.ScratchPool;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

class SyntheticMethodsTest {
  private static final Type OBJECTS = Type.of(Object[].class);

  @ParameterizedTest
  @ValueSource(ints = {Opcodes.V1_1, Opcodes.V1_6, Opcodes.V17})
  void randomRoutinesRunAsInterpreted(int version) throws ReflectiveOperationException {
    for (long seed = 0; seed < 40; seed++) {
      long inputs = seed;
      Routine routine = RandomRoutines.generate(seed);
      Kernels.assertRunsAsInterpreted(
          routine, compile(routine, version), () -> RandomRoutines.arguments(inputs));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {Opcodes.V1_1, Opcodes.V17})
  void helpersAreCopiedIn(int version) throws ReflectiveOperationException {
    Var rows = new Var(OBJECTS, "rows");
    MethodRef snapshot = helper(Rows.class, "snapshot", List.of(OBJECTS), OBJECTS);
    Stmt call = new Stmt.Call(List.of(rows.fresh()), snapshot, List.of(rows), 0);
    Routine routine = Kernels.routine(List.of(rows), Body.of(call));
    Object[] arguments = {new int[][][] {{{1}, {2}}, {{3}}}};
    assertArrayEquals(arguments, Kernels.run(routine, compile(routine, version), arguments));
  }

  @Test
  void refusesWhatMightNotLink() {
    Var result = new Var(Type.Instance.OBJECT, "result");
    MethodRef borrow =
        helper(ScratchPool.class, "borrow", List.of(Prim.INT, Prim.INT), result.type());
    FieldRef foreign = new FieldRef(new Type.Instance("Other", null), "field", result.type(), true);
    for (Stmt statement :
        List.of(
            new Stmt.Call(List.of(result), borrow, List.of(Const.of('I'), Const.of(1)), 0),
            new Stmt.GetField(result, foreign, null, 0))) {
      ClassNode host = host(Opcodes.V17);
      Routine routine = Kernels.routine(List.of(), Body.of(statement));
      assertThrows(Declined.class, () -> new SyntheticMethods(host, host).add(routine, "run"));
      assertEquals(List.of(), host.methods);
    }
  }

  private static MethodRef helper(Class<?> owner, String name, List<Type> params, Type result) {
    return new MethodRef(
        MethodRef.Kind.STATIC, (Type.Instance) Type.of(owner), name, params, result);
  }

  private static ClassNode host(int version) {
    ClassNode host = new ClassNode();
    host.visit(version, Opcodes.ACC_PUBLIC, "Host", null, "java/lang/Object", null);
    return host;
  }

  private static MethodHandle compile(Routine routine, int version)
      throws ReflectiveOperationException {
    ClassNode host = host(version);
    SyntheticMethods methods = new SyntheticMethods(host, host);
    String name = methods.add(routine, "run").name;
    methods.commit();
    ClassWriter writer = new ClassWriter(0);
    host.accept(writer);
    Class<?> loaded = Variant.define(writer.toByteArray(), Map.of());
    return MethodHandles.privateLookupIn(loaded, MethodHandles.lookup())
        .findStatic(loaded, name, Erasure.signature(routine));
  }
}
