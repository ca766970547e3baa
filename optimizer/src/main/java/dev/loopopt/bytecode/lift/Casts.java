package dev.loopopt.bytecode.lift;

import dev.loopopt.bytecode.lift.jdk.Box;
import dev.loopopt.bytecode.lift.program.ClassInfo;
import dev.loopopt.bytecode.lift.program.Linker;
import dev.loopopt.bytecode.lift.structure.Graph;
import dev.loopopt.bytecode.lift.structure.Operand;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt.Check.Reason;
import dev.loopopt.ir.Type;

/** Casts and type tests. */
final class Casts {
  private final Graph graph;
  private final Linker linker;

  Casts(Graph graph, Linker linker) {
    this.graph = graph;
    this.linker = linker;
  }

  Expr isInstance(ClassInfo from, Operand value, org.objectweb.asm.Type named) {
    return isInstance(value.expr(), linker.testedType(from, named));
  }

  Operand cast(ClassInfo from, Operand value, org.objectweb.asm.Type named) {
    if (named.getInternalName().equals(Type.Instance.OBJECT.name())
        || (value.virtual() instanceof Box box && box.isA(named.getInternalName()))) {
      return value;
    }
    Expr reference = value.expr();
    Type type = linker.testedType(from, named);
    if (reference instanceof Const) {
      return Operand.of(Const.zero(type));
    }
    Expr passes = Exprs.or(Exprs.not(Exprs.notNull(reference)), isInstance(reference, type));
    graph.check(passes, Reason.THROW, "the cast to " + named.getClassName());
    return Operand.of(value.as(type));
  }

  private static Expr isInstance(Expr reference, Type type) {
    return Exprs.apply(Op.INSTANCE_OF, Prim.BOOL, reference, Const.zero(type));
  }
}
