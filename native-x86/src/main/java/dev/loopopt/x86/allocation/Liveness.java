package dev.loopopt.x86.allocation;

import dev.loopopt.x86.machine.Bank;
import dev.loopopt.x86.machine.Instruction;
import dev.loopopt.x86.machine.Label;
import dev.loopopt.x86.machine.Opcode;
import dev.loopopt.x86.machine.Register;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The intervals of one bank's registers. */
final class Liveness {
  /** The instructions from {@code start} to before {@code end}, with no jump in or out between. */
  private static final class Block {
    final int start;
    int end;
    final BitSet written = new BitSet();
    final BitSet liveIn = new BitSet();
    final BitSet liveOut = new BitSet();

    Block(int start) {
      this.start = start;
    }
  }

  private static final int[] NONE = {};

  private final List<Instruction> code;
  private final Bank bank;
  private final Map<Register, Interval> byRegister = new HashMap<>();
  private final List<Interval> intervals = new ArrayList<>();
  private final List<Block> blocks = new ArrayList<>();
  private final Map<Label, Block> labelled = new HashMap<>();
  private final int[][] reads;
  private final int[][] writes;

  Liveness(List<Instruction> code, Bank bank) {
    this.code = code;
    this.bank = bank;
    this.reads = new int[code.size()][];
    this.writes = new int[code.size()][];
    findBlocks();
    propagate();
    int[] ends = new int[intervals.size()];
    for (Block block : blocks) {
      markPoints(block, ends);
    }
  }

  List<Interval> intervals() {
    return intervals;
  }

  Interval of(Register register) {
    return Objects.requireNonNull(byRegister.get(register));
  }

  /** The positions in {@link #intervals} of what an instruction reads. */
  int[] reads(int instruction) {
    return reads[instruction];
  }

  int[] writes(int instruction) {
    return writes[instruction];
  }

  private void findBlocks() {
    for (int i = 0; i < code.size(); i++) {
      Instruction instruction = code.get(i);
      boolean isLabel = instruction.opcode() == Opcode.LABEL;
      if (i == 0 || isLabel || code.get(i - 1).opcode() == Opcode.JUMP) {
        blocks.add(new Block(i));
      }
      Block block = blocks.getLast();
      block.end = i + 1;
      if (isLabel) {
        labelled.put(instruction.label(), block);
      }
      reads[i] = ids(instruction.reads());
      writes[i] = ids(instruction.writes());
      for (int id : reads[i]) {
        if (!block.written.get(id)) {
          block.liveIn.set(id);
        }
      }
      for (int id : writes[i]) {
        block.written.set(id);
      }
    }
  }

  private int[] ids(List<Register> registers) {
    int[] ids = NONE;
    for (int i = 0; i < registers.size(); i++) {
      Register register = registers.get(i);
      if (register.bank() == bank) {
        Interval interval = byRegister.get(register);
        if (interval == null) {
          interval = new Interval(register, intervals.size());
          byRegister.put(register, interval);
          intervals.add(interval);
        }
        ids = Arrays.copyOf(ids, ids.length + 1);
        ids[ids.length - 1] = interval.id;
      }
    }
    return ids;
  }

  private void propagate() {
    boolean changed = true;
    while (changed) {
      changed = false;
      for (int b = blocks.size() - 1; b >= 0; b--) {
        Block block = blocks.get(b);
        Instruction last = code.get(block.end - 1);
        if (last.fallsThrough() && b + 1 < blocks.size()) {
          block.liveOut.or(blocks.get(b + 1).liveIn);
        }
        if (last.opcode() == Opcode.JUMP) {
          block.liveOut.or(Objects.requireNonNull(labelled.get(last.label())).liveIn);
        }
        BitSet added = (BitSet) block.liveOut.clone();
        added.andNot(block.written);
        added.andNot(block.liveIn);
        block.liveIn.or(added);
        changed |= !added.isEmpty();
      }
    }
  }

  /** Walks backwards. {@code ends} holds where each live register's stretch ends, else zero. */
  private void markPoints(Block block, int[] ends) {
    for (int id = block.liveOut.nextSetBit(0); id >= 0; id = block.liveOut.nextSetBit(id + 1)) {
      ends[id] = 2 * block.end;
    }
    for (int i = block.end - 1; i >= block.start; i--) {
      for (int id : writes[i]) {
        intervals.get(id).points.set(2 * i + 1, Math.max(ends[id], 2 * i + 2));
        ends[id] = 0;
      }
      for (int id : reads[i]) {
        ends[id] = Math.max(ends[id], 2 * i + 1);
      }
    }
    for (int id = block.liveIn.nextSetBit(0); id >= 0; id = block.liveIn.nextSetBit(id + 1)) {
      intervals.get(id).points.set(2 * block.start, ends[id]);
      ends[id] = 0;
    }
  }
}
