package dev.loopopt.bytecode.lift.structure;

import static dev.loopopt.ir.Exprs.and;
import static dev.loopopt.ir.Exprs.eq;
import static dev.loopopt.ir.Exprs.le;
import static dev.loopopt.ir.Exprs.lt;
import static dev.loopopt.ir.Exprs.ne;
import static dev.loopopt.ir.Exprs.not;
import static dev.loopopt.ir.Exprs.notNull;
import static dev.loopopt.ir.Exprs.or;
import static dev.loopopt.ir.Exprs.select;

import dev.loopopt.bytecode.flow.Block;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.analysis.Frame;

/** The conditions under which a block goes to each of its successors. */
public final class Branches {
  private static final int MAX_CASES = 64;

  /** The operands behind a three-way comparison, for the jump that tests its sign. */
  record Comparison(Expr left, Expr right, boolean unorderedIsGreater) {
    Expr less() {
      return unorderedIsGreater ? lt(left, right) : not(le(right, left));
    }

    Expr greater() {
      return unorderedIsGreater ? not(le(left, right)) : lt(right, left);
    }
  }

  private Branches() {}

  /** -1, 0 or 1, as {@code lcmp}, {@code fcmpl} and {@code fcmpg} give. */
  public static Operand compare(Expr left, Expr right, boolean unorderedIsGreater) {
    Comparison comparison = new Comparison(left, right, unorderedIsGreater);
    Expr notLess = select(eq(left, right), Const.of(0), Const.of(1));
    return new Operand(select(comparison.less(), Const.of(-1), notLess), null, comparison);
  }

  /** Whether the block's last instruction is one that {@link #conditions} executes. */
  static boolean endsInBranch(Block block) {
    return block.last() instanceof JumpInsnNode
        || block.last() instanceof TableSwitchInsnNode
        || block.last() instanceof LookupSwitchInsnNode;
  }

  /** Pops the branch's operands. A switch's default comes last. */
  static Map<Block, Expr> conditions(Block block, Frame<Operand> frame) {
    List<Block> successors = block.successors();
    Map<Block, Expr> conditions = new LinkedHashMap<>();
    int opcode = block.last().getOpcode();
    if (!endsInBranch(block) || opcode == Opcodes.GOTO) {
      conditions.put(successors.get(0), Const.TRUE);
    } else if (block.last() instanceof JumpInsnNode) {
      Expr jumps = jumps(opcode, frame);
      conditions.put(successors.get(0), not(jumps));
      conditions.put(
          successors.get(1), conditions.containsKey(successors.get(1)) ? Const.TRUE : jumps);
    } else {
      cases(block, frame.pop().expr(), conditions);
    }
    return conditions;
  }

  private static void cases(Block block, Expr key, Map<Block, Expr> conditions) {
    List<Block> successors = block.successors();
    Expr unmatched = Const.TRUE;
    int cases = 0;
    for (int i = 0; i + 1 < successors.size(); i++) {
      Block target = successors.get(i + 1);
      if (target != successors.get(0)) {
        if (++cases > MAX_CASES && !(key instanceof Const)) {
          throw DeadEnd.unsupported("a switch of over " + MAX_CASES + " cases");
        }
        Expr matches = eq(key, Const.of(label(block.last(), i)));
        conditions.put(target, or(conditions.getOrDefault(target, Const.FALSE), matches));
        unmatched = and(unmatched, not(matches));
      }
    }
    conditions.put(successors.get(0), unmatched);
  }

  private static int label(AbstractInsnNode instruction, int position) {
    return instruction instanceof TableSwitchInsnNode table
        ? table.min + position
        : ((LookupSwitchInsnNode) instruction).keys.get(position);
  }

  /** Pops the operands of a conditional jump, and returns whether it is taken. */
  public static Expr jumps(int opcode, Frame<Operand> frame) {
    Operand top = frame.pop();
    return switch (opcode) {
      case Opcodes.IFNULL -> not(isPresent(top));
      case Opcodes.IFNONNULL -> isPresent(top);
      case Opcodes.IF_ACMPEQ -> eq(frame.pop().expr(), top.expr());
      case Opcodes.IF_ACMPNE -> ne(frame.pop().expr(), top.expr());
      default -> {
        if (opcode >= Opcodes.IF_ICMPEQ) {
          Comparison both = new Comparison(frame.pop().expr(), top.expr(), true);
          yield test(opcode - Opcodes.IF_ICMPEQ + Opcodes.IFEQ, both);
        }
        Comparison fused = top.comparison;
        yield test(opcode, fused != null ? fused : new Comparison(top.expr(), Const.of(0), true));
      }
    };
  }

  private static Expr isPresent(Operand reference) {
    boolean wasMade =
        reference.virtual() != null && reference.virtual() != Operand.UNUSABLE.virtual();
    return wasMade ? Const.TRUE : notNull(reference.expr());
  }

  private static Expr test(int opcode, Comparison comparison) {
    return switch (opcode) {
      case Opcodes.IFEQ -> eq(comparison.left, comparison.right);
      case Opcodes.IFNE -> ne(comparison.left, comparison.right);
      case Opcodes.IFLT -> comparison.less();
      case Opcodes.IFGE -> not(comparison.less());
      case Opcodes.IFGT -> comparison.greater();
      default -> not(comparison.greater());
    };
  }
}
