package dev.loopopt.bytecode.lift;

import dev.loopopt.bytecode.flow.Block;
import dev.loopopt.bytecode.flow.MethodFlow;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.bytecode.lift.structure.Operand;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Tells a routine how the code in front of its loop sets the {@code int} parameters. From {@code
 * for (j = k + 1; ...)} analyses thus learn that {@code j} is never {@code k}. The result is right
 * only where the loop is entered, not at a later iteration.
 */
public final class EntryValues {
  /** By slot, in terms of the parameters that the entry leaves alone. */
  private final Map<Integer, Expr> locals = new HashMap<>();

  /** The top of the operand stack, as far down as it is known. */
  private final List<Expr> stack = new ArrayList<>();

  private EntryValues() {}

  /** {@code slots} holds the slot of each of the routine's parameters. */
  public static Routine substitute(
      Routine routine, List<Integer> slots, MethodFlow flow, NaturalLoop loop) {
    Cloner known = new Cloner();
    of(routine, slots, flow, loop).forEach(known::bind);
    return routine.with(known.body(routine.body()));
  }

  /** The parameters that the entry sets, in terms of the others. */
  public static Map<Var, Expr> of(
      Routine routine, List<Integer> slots, MethodFlow flow, NaturalLoop loop) {
    for (Block block : flow.blocks()) {
      if (loop.entries().size() == 1 && loop.entries().get(0).from() == block.last()) {
        return new EntryValues().of(routine, slots, block);
      }
    }
    return Map.of();
  }

  /** The slot that an instruction writes, or -1. */
  public static int writtenSlot(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (instruction instanceof IincInsnNode increment) {
      return increment.var;
    }
    boolean stores = opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE;
    return stores ? ((VarInsnNode) instruction).var : -1;
  }

  private Map<Var, Expr> of(Routine routine, List<Integer> slots, Block entry) {
    for (int i = 0; i < slots.size(); i++) {
      locals.put(slots.get(i), routine.params().get(i));
    }
    for (AbstractInsnNode instruction : entry.instructions()) {
      locals.remove(writtenSlot(instruction));
    }
    for (AbstractInsnNode instruction : entry.instructions()) {
      execute(instruction);
    }
    Map<Var, Expr> known = new HashMap<>();
    for (int i = 0; i < slots.size(); i++) {
      Var param = routine.params().get(i);
      Expr value = locals.getOrDefault(slots.get(i), param);
      if (!value.equals(param)) {
        known.put(param, value);
      }
    }
    return known;
  }

  private void execute(AbstractInsnNode instruction) {
    int slot = writtenSlot(instruction);
    locals.remove(slot);
    if (instruction.getOpcode() == Opcodes.ISTORE && !stack.isEmpty()) {
      locals.put(slot, pop());
    }
    Expr pushed = slot < 0 ? value(instruction) : null;
    if (pushed != null && pushed.type() == Prim.INT) {
      stack.add(pushed);
    } else {
      stack.clear();
    }
  }

  private @Nullable Expr value(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (instruction instanceof VarInsnNode load) {
      return locals.get(load.var);
    }
    if ((opcode == Opcodes.IADD || opcode == Opcodes.ISUB) && stack.size() >= 2) {
      Operand right = Operand.of(pop());
      Operand sum = Operations.binary(opcode, Operand.of(pop()), right);
      return sum == null ? null : sum.expr();
    }
    return Operations.constant(instruction);
  }

  private Expr pop() {
    return stack.remove(stack.size() - 1);
  }
}
