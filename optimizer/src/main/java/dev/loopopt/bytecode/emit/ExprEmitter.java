package dev.loopopt.bytecode.emit;

import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFGE;
import static org.objectweb.asm.Opcodes.IFGT;
import static org.objectweb.asm.Opcodes.IFLE;
import static org.objectweb.asm.Opcodes.IFLT;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IFNONNULL;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.IF_ACMPEQ;
import static org.objectweb.asm.Opcodes.IF_ACMPNE;
import static org.objectweb.asm.Opcodes.IF_ICMPEQ;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Arithmetic;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.InstructionAdapter;

/**
 * Emits expressions as values and as jumps. The tests that make an operation total are branches of
 * their own, so that HotSpot drops each one that it never saw taken.
 */
final class ExprEmitter {
  /** Far more operations than fit a method: shared operands cannot make emission run for ever. */
  private static final int MAX_OPERATIONS = 1 << 16;

  private final InstructionAdapter code;
  private final Locals locals;
  private final Linkage linkage;
  private int operations;

  ExprEmitter(InstructionAdapter code, Locals locals, Linkage linkage) {
    this.code = code;
    this.locals = locals;
    this.linkage = linkage;
  }

  InstructionAdapter code() {
    return code;
  }

  void push(Expr expr) {
    count();
    if (expr instanceof Var variable) {
      locals.load(variable);
    } else if (expr instanceof Const constant) {
      constant(constant);
    } else if (isTest(expr) || (expr.is(Op.NOT) && expr.type() == Prim.BOOL)) {
      select(expr, Const.TRUE, Const.FALSE);
    } else if (expr.is(Op.SELECT)) {
      select(expr.arg(0), expr.arg(1), expr.arg(2));
    } else if (((Apply) expr).op().form() == Op.Form.REFERENCE) {
      int scope = locals.enter();
      reference((Apply) expr);
      locals.leave(scope);
    } else {
      Instructions.emit(this, (Apply) expr);
    }
  }

  /** Pushes the arguments of a method with an erased signature. */
  void pushArguments(List<Expr> args) {
    for (Expr arg : args) {
      push(arg);
      Conversions.toJava(code, arg.type());
    }
  }

  /** Pushes a value for an instruction that wants it with a type that erasure may have lost. */
  void pushAs(Expr value, Type type) {
    push(value);
    boolean known = Erasure.keeps(type) && type.equals(value.type());
    if (type.isReference() && !known && !Erasure.internalName(type).equals("java/lang/Object")) {
      code.visitTypeInsn(CHECKCAST, Erasure.internalName(type));
    }
  }

  /** Calls a method by its name. */
  void invoke(MethodRef method, List<Expr> args, boolean onInterface) {
    List<Type> params = new ArrayList<>(method.params());
    if (method.kind() != MethodRef.Kind.STATIC) {
      params.add(0, method.owner());
    }
    for (int i = 0; i < args.size(); i++) {
      pushAs(args.get(i), params.get(i));
    }
    int opcode =
        switch (method.kind()) {
          case STATIC -> Opcodes.INVOKESTATIC;
          case VIRTUAL -> Opcodes.INVOKEVIRTUAL;
          case INTERFACE -> Opcodes.INVOKEINTERFACE;
          case SPECIAL -> Opcodes.INVOKESPECIAL;
        };
    code.visitMethodInsn(
        opcode, method.owner().name(), method.name(), Erasure.descriptor(method), onInterface);
  }

  /** The value as something that is cheap to push again, valid until the scope ends. */
  Expr pin(Expr value) {
    if (!(value instanceof Apply)) {
      return value;
    }
    Var pinned = new Var(value.type(), "t");
    push(value);
    locals.define(pinned);
    return pinned;
  }

  /** Jumps if the condition equals {@code sense}, and falls through otherwise. */
  void jump(Expr condition, boolean sense, Label target) {
    count();
    if (condition.is(Op.NOT)) {
      jump(condition.arg(0), !sense, target);
    } else if (condition.is(sense ? Op.OR : Op.AND)) {
      jump(condition.arg(0), sense, target);
      jump(condition.arg(1), sense, target);
    } else if (condition.is(sense ? Op.AND : Op.OR)) {
      Label decided = new Label();
      jump(condition.arg(0), !sense, decided);
      jump(condition.arg(1), sense, target);
      code.mark(decided);
    } else if (condition.is(Op.HAS_CLASS)) {
      hasClass(condition.arg(0), condition.arg(1).type(), sense, target);
    } else if (isTest(condition)) {
      compare(((Apply) condition).op(), condition.arg(0), condition.arg(1), sense, target);
    } else {
      push(condition);
      code.visitJumpInsn(sense ? IFNE : IFEQ, target);
    }
  }

  private static boolean isTest(Expr expr) {
    return expr instanceof Apply apply
        && (apply.op().form() == Op.Form.COMPARE || apply.op() == Op.HAS_CLASS);
  }

  private void count() {
    if (++operations > MAX_OPERATIONS) {
      throw new Declined(Cause.LIMIT, "the kernel's expressions are too large", 0);
    }
  }

  private void constant(Const constant) {
    if (constant.type().isReference()) {
      code.aconst(null);
      return;
    }
    long bits = constant.bits();
    switch (constant.type().lane()) {
      case LONG -> code.lconst(bits);
      case FLOAT -> code.fconst(Float.intBitsToFloat((int) bits));
      case DOUBLE -> code.dconst(Arithmetic.toDouble(Prim.DOUBLE, bits));
      default -> code.iconst((int) bits);
    }
  }

  private void select(Expr condition, Expr a, Expr b) {
    Label otherwise = new Label();
    jump(condition, false, otherwise);
    push(a);
    orElse(otherwise, b);
  }

  /** Closes a diamond whose first arm has pushed its value. */
  private void orElse(Label otherwise, Expr value) {
    Label end = new Label();
    code.goTo(end);
    code.mark(otherwise);
    push(value);
    code.mark(end);
  }

  private void compare(Op op, Expr a, Expr b, boolean sense, Label target) {
    push(a);
    if (a.type().isReference()) {
      if (b instanceof Const) {
        code.visitJumpInsn(sense ? IFNULL : IFNONNULL, target);
      } else {
        push(b);
        code.visitJumpInsn(sense ? IF_ACMPEQ : IF_ACMPNE, target);
      }
      return;
    }
    int opcode =
        switch (op) {
          case EQ -> sense ? IFEQ : IFNE;
          case LT -> sense ? IFLT : IFGE;
          default -> sense ? IFLE : IFGT;
        };
    Prim type = Conversions.onStack(a.type().lane());
    if (type != Prim.INT || !Const.is(b, 0)) {
      push(b);
      switch (type) {
        case INT -> opcode += IF_ICMPEQ - IFEQ;
        case LONG -> code.lcmp();
        default -> code.cmpg(Erasure.asm(type));
      }
    }
    code.visitJumpInsn(opcode, target);
  }

  private void hasClass(Expr value, Type type, boolean sense, Label target) {
    int scope = locals.enter();
    Expr object = pin(value);
    Label differs = sense ? new Label() : target;
    push(object);
    code.ifnull(differs);
    push(object);
    code.invokevirtual("java/lang/Object", "getClass", "()Ljava/lang/Class;", false);
    linkage.classOf(code, type);
    code.visitJumpInsn(sense ? IF_ACMPEQ : IF_ACMPNE, target);
    if (sense) {
      code.mark(differs);
    }
    locals.leave(scope);
  }

  private void instanceOf(Expr value, Type type) {
    if (Erasure.keeps(type)) {
      push(value);
      code.instanceOf(Erasure.asm(type));
    } else {
      linkage.instanceOf(this, value, type);
    }
  }

  private void reference(Apply apply) {
    if (apply.is(Op.INSTANCE_OF)) {
      instanceOf(apply.arg(0), apply.arg(1).type());
      return;
    }
    Expr object = pin(apply.arg(0));
    Label absent = new Label();
    if (apply.is(Op.AS)) {
      instanceOf(object, apply.type());
      code.ifeq(absent);
      push(object);
      Erasure.restore(code, apply.type());
    } else {
      push(object);
      code.ifnull(absent);
      if (apply.is(Op.LENGTH)) {
        push(object);
        code.arraylength();
      } else {
        Expr index = pin(apply.arg(1));
        push(index);
        code.iflt(absent);
        push(index);
        push(object);
        code.arraylength();
        code.ificmpge(absent);
        element(object, index);
      }
    }
    orElse(absent, Const.zero(apply.type()));
  }

  /** Pushes {@code array[index]}. */
  void element(Expr array, Expr index) {
    Type element = ((Type.Array) array.type()).element();
    push(array);
    push(index);
    code.aload(Erasure.asm(element));
    if (Erasure.javaClass(array.type()) == Object[].class) {
      Erasure.restore(code, element);
    }
  }
}
