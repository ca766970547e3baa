package dev.loopopt.bytecode.emit;

import dev.loopopt.ir.Expr;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Type;
import java.util.List;
import org.objectweb.asm.commons.InstructionAdapter;

/**
 * How emitted code reaches what lies outside it. Each method pushes the operands that it is given,
 * and leaves its result on the stack.
 */
interface Linkage {
  void get(ExprEmitter out, FieldRef field, List<Expr> operands);

  void put(ExprEmitter out, FieldRef field, List<Expr> operands);

  void call(ExprEmitter out, MethodRef method, List<Expr> args);

  /** Calls a routine of the {@link Routine.Backend#NATIVE} back end. */
  void callNative(ExprEmitter out, Routine routine, List<Expr> args);

  /** Pushes whether the value is an instance of the type. */
  void instanceOf(ExprEmitter out, Expr value, Type type);

  /** Pushes the type's {@link Class}. */
  void classOf(InstructionAdapter code, Type type);
}
