package dev.loopopt.bytecode.emit;

import dev.loopopt.ir.Expr;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Type;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.InstructionAdapter;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;

/**
 * Links code that becomes part of an application's class, with plain instructions. A kernel runs
 * ahead of the original code, so it names only what cannot fail to link: that class and the JDK.
 */
final class DirectLinkage implements Linkage {
  private final ClassNode host;

  DirectLinkage(ClassNode host) {
    this.host = host;
  }

  @Override
  public void get(ExprEmitter out, FieldRef field, List<Expr> operands) {
    declaration(field);
    if (!field.isStatic()) {
      out.pushAs(operands.get(0), field.owner());
    }
    access(out, field.isStatic() ? Opcodes.GETSTATIC : Opcodes.GETFIELD, field);
  }

  @Override
  public void put(ExprEmitter out, FieldRef field, List<Expr> operands) {
    if ((declaration(field).access & Opcodes.ACC_FINAL) != 0) {
      throw refusal("a write to the final field " + field.name());
    }
    if (!field.isStatic()) {
      out.pushAs(operands.get(0), field.owner());
    }
    out.pushAs(operands.get(operands.size() - 1), linkable(field.type()));
    access(out, field.isStatic() ? Opcodes.PUTSTATIC : Opcodes.PUTFIELD, field);
  }

  @Override
  public void call(ExprEmitter out, MethodRef method, List<Expr> args) {
    if (SupportCode.owns(method.owner().name())) {
      out.invoke(method, args, false);
    } else if (JdkClasses.isPublic(method)) {
      out.invoke(method, args, JdkClasses.loaded(method.owner()).isInterface());
    } else {
      throw refusal("a call to " + method.owner() + "." + method.name());
    }
  }

  @Override
  public void callNative(ExprEmitter out, Routine routine, List<Expr> args) {
    throw new IllegalArgumentException("a class file cannot hold machine code");
  }

  @Override
  public void instanceOf(ExprEmitter out, Expr value, Type type) {
    out.push(value);
    out.code().visitTypeInsn(Opcodes.INSTANCEOF, Erasure.internalName(linkable(type)));
  }

  @Override
  public void classOf(InstructionAdapter code, Type type) {
    code.tconst(org.objectweb.asm.Type.getType(Erasure.descriptor(linkable(type))));
  }

  private void access(ExprEmitter out, int opcode, FieldRef field) {
    out.code().visitFieldInsn(opcode, host.name, field.name(), Erasure.descriptor(field.type()));
  }

  private FieldNode declaration(FieldRef field) {
    if (field.owner().name().equals(host.name)) {
      for (FieldNode declared : host.fields) {
        if (declared.name.equals(field.name())
            && declared.desc.equals(Erasure.descriptor(field.type()))) {
          return declared;
        }
      }
    }
    throw refusal("the field " + field.name() + " of another class, " + field.owner());
  }

  private Type linkable(Type type) {
    Type leaf = type instanceof Type.Array array ? array.leaf() : type;
    if (leaf instanceof Type.Instance instance
        && !instance.name().equals(host.name)
        && !JdkClasses.owns(instance)) {
      throw refusal("a use of the class " + instance);
    }
    return type;
  }

  private static Declined refusal(String what) {
    return new Declined(Cause.UNSUPPORTED, what + " at build time", 0);
  }
}
