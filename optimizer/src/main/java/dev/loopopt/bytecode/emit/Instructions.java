package dev.loopopt.bytecode.emit;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.InstructionAdapter;

/** Picks the instruction or the JDK intrinsic for each arithmetic operation. */
final class Instructions {
  private static final String MATH = "java/lang/Math";

  private Instructions() {}

  static void emit(ExprEmitter out, Apply apply) {
    Expr restated = Widening.restate(apply);
    if (restated != null) {
      out.push(restated);
      return;
    }
    InstructionAdapter code = out.code();
    Prim type = apply.type().lane();
    Prim operand = apply.arg(0).type().lane();
    out.push(apply.arg(0));
    switch (apply.op()) {
      case CONVERT -> Conversions.convert(code, operand, type);
      case REINTERPRET -> Conversions.reinterpret(code, operand, type);
      case NEG -> code.neg(Erasure.asm(type));
      case NOT -> binary(out, Opcodes.IXOR, type, new Const(type, -1));
      case ADD -> binary(out, Opcodes.IADD, type, apply.arg(1));
      case SUB -> binary(out, Opcodes.ISUB, type, apply.arg(1));
      case MUL -> binary(out, Opcodes.IMUL, type, apply.arg(1));
      case AND -> binary(out, Opcodes.IAND, type, apply.arg(1));
      case OR -> binary(out, Opcodes.IOR, type, apply.arg(1));
      case XOR -> binary(out, Opcodes.IXOR, type, apply.arg(1));
      case DIV -> divide(out, Opcodes.IDIV, type, apply.arg(1));
      case REM -> divide(out, Opcodes.IREM, type, apply.arg(1));
      case SHL -> binary(out, Opcodes.ISHL, type, count(apply));
      case SHR -> binary(out, Opcodes.ISHR, type, count(apply));
      case USHR -> binary(out, Opcodes.IUSHR, type, count(apply));
      case ROTATE_LEFT -> {
        out.push(count(apply));
        String value = Erasure.descriptor(type);
        code.invokestatic(Yields.box(type), "rotateLeft", "(" + value + "I)" + value, false);
      }
      case BIT_COUNT -> countBits(code, "bitCount", type);
      case LEADING_ZEROS -> countBits(code, "numberOfLeadingZeros", type);
      case TRAILING_ZEROS -> countBits(code, "numberOfTrailingZeros", type);
      case REVERSE_BYTES -> call(out, Yields.box(type), "reverseBytes", apply);
      case MUL_HIGH -> call(out, MATH, "multiplyHigh", apply);
      case MIN, MAX, ABS, SQRT, FLOOR, CEIL, RINT, FMA, ROUND ->
          call(out, MATH, apply.op().toString(), apply);
      default -> {
        if (apply.op().form() != Op.Form.LIBRARY) {
          throw new IllegalArgumentException("bytecode has no " + apply.op());
        }
        call(out, MATH, apply.op().toString(), apply);
      }
    }
  }

  private static Expr count(Apply shift) {
    return Exprs.convert(shift.arg(1), Prim.INT);
  }

  private static void binary(ExprEmitter out, int intOpcode, Prim type, Expr right) {
    out.push(right);
    out.code().visitInsn(Erasure.asm(type).getOpcode(intOpcode));
  }

  private static void divide(ExprEmitter out, int intOpcode, Prim type, Expr divisor) {
    InstructionAdapter code = out.code();
    out.push(divisor);
    if (type.isInteger() && !(divisor instanceof Const constant && constant.bits() != 0)) {
      Label nonZero = new Label();
      boolean wide = type == Prim.LONG;
      code.visitInsn(wide ? Opcodes.DUP2 : Opcodes.DUP);
      if (wide) {
        code.lconst(0);
        code.lcmp();
      }
      code.ifne(nonZero);
      code.visitInsn(wide ? Opcodes.POP2 : Opcodes.POP);
      out.push(new Const(type, 1));
      code.mark(nonZero);
    }
    code.visitInsn(Erasure.asm(type).getOpcode(intOpcode));
  }

  private static void countBits(InstructionAdapter code, String name, Prim type) {
    code.invokestatic(Yields.box(type), name, "(" + Erasure.descriptor(type) + ")I", false);
    Conversions.convert(code, Prim.INT, type);
  }

  /** Calls a method that takes the operands, of which the first is on the stack. */
  private static void call(ExprEmitter out, String owner, String name, Apply apply) {
    int arity = apply.args().size();
    out.pushArguments(apply.args().subList(1, arity));
    String params = Erasure.descriptor(apply.arg(0).type()).repeat(arity);
    String descriptor = "(" + params + ")" + Erasure.descriptor(apply.type());
    out.code().invokestatic(owner, name, descriptor, false);
  }
}
