package dev.loopopt.bytecode.emit;

import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Routine;
import dev.loopopt.support.Team;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.InstructionAdapter;

/** Passes a {@link Routine.Backend#TEAM} routine to {@link Team#run}, with its arguments boxed. */
final class TeamBridge {
  /** The type of the method that each member calls. */
  static final String DESCRIPTOR = "(I[Ljava/lang/Object;)V";

  private TeamBridge() {}

  /** Calls the routine, given a handle on the method that {@link #write} wrote for it. */
  static void call(ExprEmitter values, Handle bridge, List<Expr> args) {
    InstructionAdapter code = values.code();
    values.push(args.get(0));
    code.hconst(bridge);
    List<Expr> rest = args.subList(1, args.size());
    Yields.box(code, Erasure.types(rest), position -> values.push(rest.get(position)));
    code.invokestatic(
        org.objectweb.asm.Type.getInternalName(Team.class),
        "run",
        "(ILjava/lang/invoke/MethodHandle;[Ljava/lang/Object;)V",
        false);
  }

  /** Writes the code that unboxes the arguments and runs the routine as one member. */
  static void write(InstructionAdapter code, KernelClass owner, Routine routine) {
    code.visitCode();
    code.visitVarInsn(Opcodes.ILOAD, 0);
    for (int i = 1; i < routine.params().size(); i++) {
      code.visitVarInsn(Opcodes.ALOAD, 1);
      code.iconst(i - 1);
      code.visitInsn(Opcodes.AALOAD);
      Yields.unbox(code, routine.params().get(i).type());
    }
    owner.invoke(code, routine);
    code.visitInsn(Opcodes.RETURN);
    code.visitMaxs(0, 0);
    code.visitEnd();
  }
}
