package dev.loopopt.x86.allocation;

import dev.loopopt.x86.machine.Register;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** One linear scan over a bank's intervals. Where none is free, the cheapest ones give way. */
final class Assignment {
  private static final int MOST_REGISTERS = 32;
  private static final int VEX_REGISTERS = 16;

  /** As a general register this means "no index", and QEMU 7.2 reads a vector register so too. */
  private static final int NO_INDEX = 4;

  private final List<Integer> numbers;
  private final BitSet[] taken = new BitSet[MOST_REGISTERS];
  private final List<List<Interval>> holders = new ArrayList<>();
  private final List<Register> victims = new ArrayList<>();

  /** Takes the real registers in order of preference. */
  Assignment(List<Integer> numbers) {
    this.numbers = numbers;
    for (int number = 0; number < MOST_REGISTERS; number++) {
      taken[number] = new BitSet();
      holders.add(new ArrayList<>());
    }
  }

  /** Numbers the registers, and returns those that must be spilled first. */
  List<Register> assign(List<Interval> intervals) {
    List<Interval> open = new ArrayList<>();
    for (Interval interval : intervals) {
      if (interval.register.isFixed()) {
        take(interval, interval.register.number());
      } else {
        interval.register.assign(-1);
        open.add(interval);
      }
    }
    Collections.sort(open);
    for (Interval interval : open) {
      int number = findFree(interval);
      number = number >= 0 ? number : evictFor(interval);
      if (number >= 0) {
        take(interval, number);
      } else {
        victims.add(interval.register);
      }
    }
    return victims;
  }

  private int findFree(Interval interval) {
    for (Register partner : interval.partners) {
      if (partner.number() >= 0 && isFree(partner.number(), interval)) {
        return partner.number();
      }
    }
    for (int number : numbers) {
      if (isFree(number, interval)) {
        return number;
      }
    }
    return -1;
  }

  private boolean isFree(int number, Interval interval) {
    return suits(number, interval) && !taken[number].intersects(interval.points);
  }

  private static boolean suits(int number, Interval interval) {
    return (number < VEX_REGISTERS || !interval.low) && (number != NO_INDEX || !interval.gathers);
  }

  /** Frees the register whose holders weigh least, if that is less than the interval does. */
  private int evictFor(Interval interval) {
    int best = -1;
    double least = weight(interval);
    for (int number : numbers) {
      double weight = suits(number, interval) ? 0 : Double.POSITIVE_INFINITY;
      for (Interval holder : rivals(number, interval)) {
        weight += weight(holder);
      }
      if (weight < least) {
        least = weight;
        best = number;
      }
    }
    if (best >= 0) {
      for (Interval holder : rivals(best, interval)) {
        holders.get(best).remove(holder);
        taken[best].andNot(holder.points);
        victims.add(holder.register);
      }
    } else if (Double.isInfinite(least)) {
      throw new IllegalStateException("one instruction needs more registers than there are");
    }
    return best;
  }

  private List<Interval> rivals(int number, Interval interval) {
    List<Interval> rivals = new ArrayList<>(2);
    for (Interval holder : holders.get(number)) {
      if (holder.overlaps(interval)) {
        rivals.add(holder);
      }
    }
    return rivals;
  }

  /** Spilling a long interval makes room in more places for the same cost. */
  private static double weight(Interval interval) {
    return interval.cost / Math.sqrt(interval.points.cardinality());
  }

  private void take(Interval interval, int number) {
    interval.register.assign(number);
    taken[number].or(interval.points);
    holders.get(number).add(interval);
  }
}
