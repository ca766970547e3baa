package dev.loopopt.bytecode.inplace;

import dev.loopopt.bytecode.flow.Block;
import dev.loopopt.bytecode.flow.Local;
import dev.loopopt.bytecode.lift.EntryValues;
import dev.loopopt.bytecode.lift.Operations;
import dev.loopopt.bytecode.lift.structure.Branches;
import dev.loopopt.bytecode.lift.structure.Operand;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * The part of an iteration that no call can influence: arithmetic on the locals that the loop does
 * not write, and on its counters. A counter is an {@code int} local that every iteration changes by
 * such arithmetic alone.
 */
final class Terms {
  /** By slot, at the start of an iteration. */
  final Map<Integer, Var> counters = new LinkedHashMap<>();

  /** By slot. */
  final Map<Integer, Var> invariants = new LinkedHashMap<>();

  /** When the jump that ends a block is taken. */
  final Map<Block, Term> conditions = new LinkedHashMap<>();

  /** The largest computations on invariants alone. */
  final List<Term> hoistable = new ArrayList<>();

  /** The arrays whose lengths the terms read, which must not be null. */
  final Set<Expr> arrays = new LinkedHashSet<>();

  private final Map<Integer, Expr> current = new HashMap<>();

  /** The top of the operand stack, as far down as it holds terms. */
  private final List<Term> stack = new ArrayList<>();

  private Terms() {}

  static Terms of(LoopCode code) {
    List<Local> candidates = new ArrayList<>();
    for (Local local : code.loop.results()) {
      if (local.type().getSort() == org.objectweb.asm.Type.INT) {
        candidates.add(local);
      }
    }
    while (true) {
      Terms terms = new Terms();
      terms.read(code, candidates);
      if (!candidates.removeIf(local -> !terms.current.containsKey(local.slot()))) {
        return terms;
      }
    }
  }

  /** The counters' values for the next iteration. */
  List<Expr> next() {
    List<Expr> next = new ArrayList<>();
    for (Integer slot : counters.keySet()) {
      next.add(current.get(slot));
    }
    return next;
  }

  /** The slots of the counters, then of the invariants. */
  List<Integer> slots() {
    List<Integer> slots = new ArrayList<>(counters.keySet());
    slots.addAll(invariants.keySet());
    return slots;
  }

  boolean isInvariant(Term term) {
    return !term.value().usesAny(counters.values());
  }

  private void read(LoopCode code, List<Local> candidates) {
    for (Local local : code.loop.parameters()) {
      Var variable = new Var(typeOf(local), local.name());
      if (candidates.contains(local)) {
        counters.put(local.slot(), variable);
      } else if (!code.loop.results().contains(local)) {
        invariants.put(local.slot(), variable);
      }
    }
    current.putAll(counters);
    current.putAll(invariants);
    // A block that runs every time comes after all that lead to it, and before all others.
    for (Block block : code.blocks) {
      boolean everyTime = code.runsEveryTime(block);
      for (AbstractInsnNode instruction : block.instructions()) {
        int slot = EntryValues.writtenSlot(instruction);
        if (slot >= 0) {
          write(instruction, slot, everyTime);
        } else {
          evaluate(instruction, block);
        }
      }
      release(stack);
    }
  }

  private void write(AbstractInsnNode instruction, int slot, boolean everyTime) {
    Expr old = current.remove(slot);
    if (instruction instanceof IincInsnNode increment) {
      if (old != null && everyTime) {
        current.put(slot, Exprs.add(old, increment.incr));
      }
      return;
    }
    if (old != null && everyTime && !stack.isEmpty() && instruction.getOpcode() == Opcodes.ISTORE) {
      current.put(slot, stack.get(stack.size() - 1).value());
    }
    release(stack);
  }

  private void evaluate(AbstractInsnNode instruction, Block block) {
    int arity = arity(instruction);
    if (arity > stack.size()) {
      release(stack);
      return;
    }
    List<Term> operands = stack.subList(stack.size() - arity, stack.size());
    List<Expr> args = new ArrayList<>();
    List<AbstractInsnNode> instructions = new ArrayList<>();
    for (Term operand : operands) {
      args.add(operand.value());
      instructions.addAll(operand.instructions());
    }
    instructions.add(instruction);
    Expr value = value(instruction, args);
    if (value == null) {
      release(stack);
      return;
    }
    Term term = new Term(value, instructions);
    if (instruction instanceof JumpInsnNode) {
      conditions.put(block, term);
    } else {
      if (!isInvariant(term)) {
        release(operands);
      } else {
        operands.clear();
      }
      stack.add(term);
    }
  }

  /** Forgets values that go to something other than an invariant term. */
  private void release(List<Term> values) {
    for (Term term : values) {
      if (term.instructions().size() > 1 && isInvariant(term) && !(term.value() instanceof Const)) {
        hoistable.add(term);
      }
    }
    values.clear();
  }

  /** How many operands the instruction takes, if it may be a term's. */
  private static int arity(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (opcode <= Opcodes.ALOAD || opcode == Opcodes.GOTO) {
      return 0;
    }
    boolean unary =
        (opcode >= Opcodes.INEG && opcode <= Opcodes.DNEG)
            || (opcode >= Opcodes.I2L && opcode <= Opcodes.I2S)
            || (opcode >= Opcodes.IFEQ && opcode <= Opcodes.IFLE)
            || opcode >= Opcodes.ARRAYLENGTH;
    return unary ? 1 : 2;
  }

  private @Nullable Expr value(AbstractInsnNode instruction, List<Expr> args) {
    int opcode = instruction.getOpcode();
    if (args.isEmpty()) {
      return instruction instanceof VarInsnNode load
          ? current.get(load.var)
          : Operations.constant(instruction);
    }
    Expr last = args.get(args.size() - 1);
    if (instruction instanceof JumpInsnNode) {
      Frame<Operand> frame = new Frame<>(0, args.size());
      args.forEach(arg -> frame.push(Operand.of(arg)));
      return Branches.jumps(opcode, frame);
    }
    if (opcode == Opcodes.ARRAYLENGTH && last.type() instanceof Type.Array) {
      arrays.add(last);
      return Exprs.length(last);
    }
    if (Operations.divides(opcode) && !(last instanceof Const divisor && divisor.bits() != 0)) {
      return null;
    }
    Operand result =
        args.size() == 1
            ? Operations.unary(instruction, Operand.of(last))
            : Operations.binary(opcode, Operand.of(args.get(0)), Operand.of(last));
    return result == null ? null : result.expr();
  }

  /** Terms only measure and compare references, so element types and classes do not matter. */
  private static Type typeOf(Local local) {
    return switch (local.type().getSort()) {
      case org.objectweb.asm.Type.INT -> Prim.INT;
      case org.objectweb.asm.Type.LONG -> Prim.LONG;
      case org.objectweb.asm.Type.FLOAT -> Prim.FLOAT;
      case org.objectweb.asm.Type.DOUBLE -> Prim.DOUBLE;
      case org.objectweb.asm.Type.ARRAY -> new Type.Array(Type.Instance.OBJECT);
      default -> Type.Instance.OBJECT;
    };
  }
}
