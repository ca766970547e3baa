package dev.loopopt.x86.allocation;

import dev.loopopt.x86.machine.Register;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Where a register is live. Instruction {@code i} reads at {@code 2i} and writes at {@code 2i+1}.
 */
final class Interval implements Comparable<Interval> {
  final Register register;
  final int id;
  final BitSet points = new BitSet();

  /** The registers that this one is copied from or to. */
  final List<Register> partners = new ArrayList<>();

  /** The expected number of memory accesses that spilling would add. */
  float cost;

  /** Whether an instruction without an EVEX form confines it to the first sixteen. */
  boolean low;

  /** Whether a gather without an EVEX form reads it. */
  boolean gathers;

  Interval(Register register, int id) {
    this.register = register;
    this.id = id;
  }

  boolean overlaps(Interval other) {
    return points.intersects(other.points);
  }

  @Override
  public int compareTo(Interval other) {
    return Integer.compare(points.nextSetBit(0), other.points.nextSetBit(0));
  }
}
