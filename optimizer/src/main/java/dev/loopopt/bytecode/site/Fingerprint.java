package dev.loopopt.bytecode.site;

import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** A hash of a method's instructions that ignores debug data and the constant pool's order. */
public final class Fingerprint {
  private final MethodNode method;

  /** For each node, the number of real instructions before it. */
  private final int[] positions;

  private long hash;

  private Fingerprint(MethodNode method) {
    this.method = method;
    positions = new int[method.instructions.size()];
    for (int i = 1; i < positions.length; i++) {
      positions[i] = positions[i - 1] + (method.instructions.get(i - 1).getOpcode() >= 0 ? 1 : 0);
    }
  }

  public static long of(MethodNode method) {
    Fingerprint fingerprint = new Fingerprint(method);
    for (AbstractInsnNode node : method.instructions) {
      if (node.getOpcode() >= 0) {
        fingerprint.mix(node.getOpcode());
        fingerprint.mixOperands(node);
      }
    }
    // Readers of JSON often hold numbers as doubles.
    return fingerprint.hash >>> 11;
  }

  private void mixOperands(AbstractInsnNode node) {
    if (node instanceof VarInsnNode access) {
      mix(access.var);
    } else if (node instanceof IincInsnNode increment) {
      mix(increment.var << 16 ^ increment.incr);
    } else if (node instanceof IntInsnNode constant) {
      mix(constant.operand);
    } else if (node instanceof JumpInsnNode jump) {
      mixAll(jump.label);
    } else if (node instanceof FieldInsnNode field) {
      mixAll(field.owner, field.name, field.desc);
    } else if (node instanceof MethodInsnNode call) {
      mixAll(call.owner, call.name, call.desc);
    } else if (node instanceof InvokeDynamicInsnNode call) {
      mixAll(call.name, call.desc);
    } else if (node instanceof TypeInsnNode type) {
      mixAll(type.desc);
    } else if (node instanceof LdcInsnNode constant) {
      mixAll(constant.cst);
    } else if (node instanceof TableSwitchInsnNode table) {
      mixAll(table.min, table.dflt);
      mixAll(table.labels.toArray());
    } else if (node instanceof LookupSwitchInsnNode lookup) {
      mixAll(lookup.keys, lookup.dflt);
      mixAll(lookup.labels.toArray());
    }
  }

  private void mixAll(Object... operands) {
    for (Object operand : operands) {
      mix(
          operand instanceof LabelNode label
              ? positions[method.instructions.indexOf(label)]
              : operand.hashCode());
    }
  }

  private void mix(int value) {
    hash = Long.rotateLeft((hash ^ value) * 0x9E3779B97F4A7C15L, 29);
  }
}
