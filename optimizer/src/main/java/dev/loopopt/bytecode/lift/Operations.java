package dev.loopopt.bytecode.lift;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.BIPUSH;
import static org.objectweb.asm.Opcodes.D2F;
import static org.objectweb.asm.Opcodes.D2I;
import static org.objectweb.asm.Opcodes.D2L;
import static org.objectweb.asm.Opcodes.DCMPG;
import static org.objectweb.asm.Opcodes.DCMPL;
import static org.objectweb.asm.Opcodes.DCONST_0;
import static org.objectweb.asm.Opcodes.DCONST_1;
import static org.objectweb.asm.Opcodes.DNEG;
import static org.objectweb.asm.Opcodes.DREM;
import static org.objectweb.asm.Opcodes.F2D;
import static org.objectweb.asm.Opcodes.F2I;
import static org.objectweb.asm.Opcodes.F2L;
import static org.objectweb.asm.Opcodes.FCMPL;
import static org.objectweb.asm.Opcodes.FCONST_0;
import static org.objectweb.asm.Opcodes.FCONST_1;
import static org.objectweb.asm.Opcodes.FCONST_2;
import static org.objectweb.asm.Opcodes.FNEG;
import static org.objectweb.asm.Opcodes.I2B;
import static org.objectweb.asm.Opcodes.I2C;
import static org.objectweb.asm.Opcodes.I2D;
import static org.objectweb.asm.Opcodes.I2F;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.I2S;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.ICONST_2;
import static org.objectweb.asm.Opcodes.ICONST_3;
import static org.objectweb.asm.Opcodes.ICONST_4;
import static org.objectweb.asm.Opcodes.ICONST_5;
import static org.objectweb.asm.Opcodes.ICONST_M1;
import static org.objectweb.asm.Opcodes.IDIV;
import static org.objectweb.asm.Opcodes.IINC;
import static org.objectweb.asm.Opcodes.INEG;
import static org.objectweb.asm.Opcodes.IREM;
import static org.objectweb.asm.Opcodes.ISHL;
import static org.objectweb.asm.Opcodes.L2D;
import static org.objectweb.asm.Opcodes.L2F;
import static org.objectweb.asm.Opcodes.L2I;
import static org.objectweb.asm.Opcodes.LCMP;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LCONST_1;
import static org.objectweb.asm.Opcodes.LDC;
import static org.objectweb.asm.Opcodes.LDIV;
import static org.objectweb.asm.Opcodes.LNEG;
import static org.objectweb.asm.Opcodes.LREM;
import static org.objectweb.asm.Opcodes.LXOR;
import static org.objectweb.asm.Opcodes.SIPUSH;

import dev.loopopt.bytecode.lift.structure.Branches;
import dev.loopopt.bytecode.lift.structure.Operand;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;

/** The instructions that only compute. Each method gives null for any other instruction. */
public final class Operations {
  /** The operations from {@code iadd} to {@code drem}, each for four types. */
  private static final List<Op> ARITHMETIC = List.of(Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.REM);

  /** The operations from {@code ishl} to {@code lxor}, each for two types. */
  private static final List<Op> BITWISE = List.of(Op.SHL, Op.SHR, Op.USHR, Op.AND, Op.OR, Op.XOR);

  private Operations() {}

  /** What an instruction pushes, if it is a number or null. */
  public static @Nullable Const constant(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    return switch (opcode) {
      case ACONST_NULL -> Const.zero(Type.Instance.OBJECT);
      case ICONST_M1, ICONST_0, ICONST_1, ICONST_2, ICONST_3, ICONST_4, ICONST_5 ->
          Const.of(opcode - ICONST_0);
      case LCONST_0, LCONST_1 -> Const.ofLong(opcode == LCONST_0 ? 0 : 1);
      case FCONST_0, FCONST_1, FCONST_2 -> Const.floating(Prim.FLOAT, opcode - FCONST_0);
      case DCONST_0, DCONST_1 -> Const.floating(Prim.DOUBLE, opcode - DCONST_0);
      case BIPUSH, SIPUSH -> Const.of(((IntInsnNode) instruction).operand);
      case LDC -> constant(((LdcInsnNode) instruction).cst);
      default -> null;
    };
  }

  /** A boxed primitive as the JVM's stack holds it. */
  static @Nullable Const constant(@Nullable Object boxed) {
    if (boxed instanceof Long value) {
      return Const.ofLong(value);
    } else if (boxed instanceof Float value) {
      return new Const(Prim.FLOAT, Float.floatToRawIntBits(value));
    } else if (boxed instanceof Double value) {
      return Const.floating(Prim.DOUBLE, value);
    } else if (boxed instanceof Number value) {
      return Const.of(value.intValue());
    } else if (boxed instanceof Character value) {
      return Const.of(value);
    }
    return boxed instanceof Boolean value ? Const.of(value ? 1 : 0) : null;
  }

  /** A negation, a conversion or {@code iinc}. */
  public static @Nullable Operand unary(AbstractInsnNode instruction, Operand a) {
    Expr result =
        switch (instruction.getOpcode()) {
          case INEG, LNEG, FNEG, DNEG -> Exprs.of(Op.NEG, a.expr());
          case IINC -> Exprs.add(a.expr(), ((IincInsnNode) instruction).incr);
          case L2I, F2I, D2I -> a.as(Prim.INT);
          case I2L, F2L, D2L -> a.as(Prim.LONG);
          case I2F, L2F, D2F -> a.as(Prim.FLOAT);
          case I2D, L2D, F2D -> a.as(Prim.DOUBLE);
          case I2B -> a.as(Prim.BYTE);
          case I2C -> a.as(Prim.CHAR);
          case I2S -> a.as(Prim.SHORT);
          default -> null;
        };
    return result == null ? null : Operand.of(result);
  }

  /** Arithmetic or a three-way comparison. It is exact unless the instruction throws. */
  public static @Nullable Operand binary(int opcode, Operand a, Operand b) {
    if (opcode >= IADD && opcode <= DREM) {
      return Operand.of(Exprs.of(ARITHMETIC.get((opcode - IADD) / 4), a.expr(), b.expr()));
    } else if (opcode >= ISHL && opcode <= LXOR) {
      return Operand.of(
          Exprs.of(BITWISE.get((opcode - ISHL) / 2), a.expr(), b.as(a.expr().type())));
    } else if (opcode >= LCMP && opcode <= DCMPG) {
      return Branches.compare(a.expr(), b.expr(), opcode != FCMPL && opcode != DCMPL);
    }
    return null;
  }

  /** Whether the instruction throws when its second operand is zero. */
  public static boolean divides(int opcode) {
    return opcode == IDIV || opcode == LDIV || opcode == IREM || opcode == LREM;
  }
}
