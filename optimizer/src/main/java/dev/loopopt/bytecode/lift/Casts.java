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
    return test(Op.INSTANCE_OF, value.expr(), linker.testedType(from, named));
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
    Expr passes =
        Exprs.or(Exprs.not(Exprs.notNull(reference)), test(Op.INSTANCE_OF, reference, type));
    graph.check(passes, Reason.THROW, "the cast to " + named.getClassName());
    return Operand.of(value.as(type));
  }

  /** Assumes that {@code receiver} is not null, and has exactly this class. */
  void assumeClass(Expr receiver, Type.Instance type) {
    String detail = "a receiver of class " + type.name().replace('/', '.');
    graph.check(test(Op.HAS_CLASS, receiver, type), Reason.ASSUMPTION, detail);
  }

  private static Expr test(Op op, Expr reference, Type type) {
    return Exprs.apply(op, Prim.BOOL, reference, Const.zero(type));
  }
}
