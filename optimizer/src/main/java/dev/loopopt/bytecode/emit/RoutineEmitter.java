package dev.loopopt.bytecode.emit;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.InstructionAdapter;

/** Emits a routine as the code of one static method. */
final class RoutineEmitter extends BodyEmitter {
  private final KernelClass owner;
  private final Linkage linkage;

  RoutineEmitter(InstructionAdapter code, KernelClass owner, Linkage linkage) {
    super(code, new Locals(code, 0), linkage);
    this.owner = owner;
    this.linkage = linkage;
  }

  void emit(Routine routine) {
    for (Var param : routine.params()) {
      locals.declare(param);
      if (param.type() == Prim.UBYTE) {
        locals.load(param);
        Conversions.fromJava(code, param.type());
        locals.store(param);
      }
    }
    Body body = share(routine.body(), true);
    statements(body);
    List<Expr> yields = body.yields();
    List<Type> types = Erasure.types(yields);
    Yields.pack(code, types, position -> values.push(yields.get(position)));
    code.areturn(org.objectweb.asm.Type.getType(Yields.carrier(types)));
  }

  @Override
  void external(Stmt statement) {
    if (statement instanceof Stmt.GetField get) {
      linkage.get(values, get.field(), get.operands());
      locals.define(get.result());
    } else if (statement instanceof Stmt.PutField put) {
      linkage.put(values, put.field(), put.operands());
    } else if (statement instanceof Stmt.Call call) {
      call(call);
    } else {
      throw new IllegalArgumentException("a kernel cannot hold " + statement);
    }
  }

  private void call(Stmt.Call call) {
    if (call.callee() instanceof Routine routine) {
      if (routine.backend() == Routine.Backend.NATIVE) {
        linkage.callNative(values, routine, call.args());
      } else if (routine.backend() == Routine.Backend.TEAM) {
        TeamBridge.call(values, owner.bridge(routine), call.args());
      } else {
        values.pushArguments(call.args());
        owner.invoke(code, routine);
      }
    } else {
      MethodRef method = (MethodRef) call.callee();
      linkage.call(values, method, call.args());
      Type unused = call.results().isEmpty() ? method.result() : null;
      if (unused != null) {
        code.visitInsn(Erasure.asm(unused).getSize() == 2 ? Opcodes.POP2 : Opcodes.POP);
      }
    }
    List<Type> types = Erasure.types(call.results());
    for (int i = 0; i < types.size(); i++) {
      if (i < types.size() - 1) {
        code.dup();
      }
      Yields.unpack(code, types, i);
      locals.define(call.results().get(i));
    }
  }
}
