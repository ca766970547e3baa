package dev.loopopt.bytecode.lift;

import dev.loopopt.bytecode.lift.jdk.Box;
import dev.loopopt.bytecode.lift.program.LambdaSite;
import dev.loopopt.bytecode.lift.structure.DeadEnd;
import dev.loopopt.bytecode.lift.structure.Operand;
import dev.loopopt.bytecode.lift.structure.Virtual;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Exprs;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** A lambda and the values that it has captured. One made inside the loop needs no object. */
record Closure(LambdaSite site, List<Operand> captured) implements Virtual {
  /** Null if a captured value cannot be shared. */
  static @Nullable Operand make(LambdaSite site, List<Operand> captured) {
    for (Operand value : captured) {
      if (value.isMutable()) {
        return null;
      }
    }
    return Operand.of(new Closure(site, captured), Const.FALSE);
  }

  @Override
  public String description() {
    return "a new lambda";
  }

  /** Calls the target, adapting arguments and result as {@code LambdaMetafactory} specifies. */
  Operand call(Calls calls, List<Operand> arguments) {
    Handle target = site.target();
    int opcode =
        switch (target.getTag()) {
          case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
          case Opcodes.H_INVOKEVIRTUAL -> Opcodes.INVOKEVIRTUAL;
          case Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEINTERFACE;
          case Opcodes.H_INVOKESPECIAL -> Opcodes.INVOKESPECIAL;
          default -> throw DeadEnd.unsupported("a new " + target.getOwner().replace('/', '.'));
        };
    List<Type> wanted = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));
    if (opcode != Opcodes.INVOKESTATIC) {
      wanted.add(0, Type.getObjectType(target.getOwner()));
    }
    Type[] erased = site.erased().getArgumentTypes();
    Type[] instantiated = site.instantiated().getArgumentTypes();
    List<Operand> all = new ArrayList<>(captured);
    for (int i = 0; i < arguments.size(); i++) {
      Operand cast = adapt(calls, arguments.get(i), erased[i], instantiated[i]);
      all.add(adapt(calls, cast, instantiated[i], wanted.get(all.size())));
    }
    MethodInsnNode call =
        new MethodInsnNode(
            opcode, target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
    Operand result = calls.invoke(site.maker(), call, all);
    Type returned = site.erased().getReturnType();
    return returned.getSort() == Type.VOID
        ? result
        : adapt(calls, result, Type.getReturnType(target.getDesc()), returned);
  }

  private Operand adapt(Calls calls, Operand value, Type from, Type to) {
    if (from.equals(to)) {
      return value;
    }
    Box source = Box.ofPrimitive(from);
    Box destination = Box.ofPrimitive(to);
    if (destination == null) {
      return calls.casts().cast(site.maker(), source == null ? value : source.wrap(value), to);
    }
    boolean unboxes =
        value.virtual() instanceof Box box
            && (box == destination || box.isA(from.getInternalName()));
    if (source == null && !unboxes) {
      throw DeadEnd.unsupported("the unboxing of a lambda's argument or result");
    }
    return Operand.of(Exprs.convert(value.state(), destination.primitive()));
  }
}
