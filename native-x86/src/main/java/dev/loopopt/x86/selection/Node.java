package dev.loopopt.x86.selection;

import dev.loopopt.x86.machine.Bank;
import dev.loopopt.x86.machine.Memory;
import dev.loopopt.x86.machine.Opcode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value, address or effect in terms of the machine. {@link Graph} makes equal ones the same. */
final class Node {
  /** How a node comes to its value. */
  enum Kind {
    /** A register that control flow assigns. */
    VARIABLE,
    /** A constant, or an argument on the stack. */
    STORED,
    /** The inputs are base and index, the size is the scale, and the immediate is added. */
    ADDRESS,
    /** A pure instruction, which may run wherever its inputs are known. */
    PURE,
    /** An instruction that touches an array. */
    ACCESS
  }

  final Kind kind;
  final Opcode opcode;
  final Bank bank;
  final int size;
  final int immediate;

  /** The operands that the instruction reads, and then the flags if it reads those. */
  final List<Node> inputs;

  final @Nullable Node mask;

  /** What the lanes outside the mask hold; zeros if absent. */
  final @Nullable Node fallback;

  final @Nullable Memory home;

  /** The number of loops in which the value can change. */
  final int depth;

  Node(Kind kind, Bank bank, int size, int depth) {
    this(kind, Opcode.COPY, bank, size, 0, List.of(), null, null, null, depth);
  }

  Node(
      Kind kind,
      Opcode opcode,
      Bank bank,
      int size,
      int immediate,
      List<Node> inputs,
      @Nullable Node mask,
      @Nullable Node fallback,
      @Nullable Memory home,
      int leastDepth) {
    this.kind = kind;
    this.opcode = opcode;
    this.bank = bank;
    this.size = size;
    this.immediate = immediate;
    this.inputs = inputs;
    this.mask = mask;
    this.fallback = fallback;
    this.home = home;
    int deepest = leastDepth;
    for (Node operand : operands()) {
      deepest = Math.max(deepest, operand.depth);
    }
    this.depth = deepest;
  }

  /** The inputs, the mask and the fallback. */
  List<Node> operands() {
    if (mask == null) {
      return inputs;
    }
    List<Node> all = new ArrayList<>(inputs);
    all.add(mask);
    if (fallback != null) {
      all.add(fallback);
    }
    return all;
  }

  boolean isZero() {
    return opcode == Opcode.VPXORD_ZERO;
  }

  boolean isLoad() {
    return kind == Kind.ACCESS && bank != Bank.FLAGS;
  }
}
