package dev.loopopt.plan;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Cycles that an innermost loop's accesses spend beyond the first-level cache. */
final class MemoryCosts {
  private static final int LINE = 64;
  private static final int MAX_JAM = 8;

  /** A level of the memory hierarchy, as much of it as one array can count on. */
  private record Level(double bytes, double bytesPerCycle) {}

  private static final List<Level> LEVELS =
      List.of(
          new Level(24 << 10, 128),
          new Level(400 << 10, 32),
          new Level(20 << 20, 18),
          new Level(Double.POSITIVE_INFINITY, 10));

  private MemoryCosts() {}

  /** For one iteration of the innermost loop around {@code place}. */
  static double perIteration(List<Stmt.Access> accesses, Place place) {
    List<Loop.Range> ranges = place.scope().ranges();
    Loop.Range innermost = ranges.get(ranges.size() - 1);
    // Neighbouring offsets of one stream arrive in the same lines.
    Set<List<Object>> streams = new HashSet<>();
    double total = 0;
    for (Stmt.Access access : accesses) {
      Polynomial index = Polynomial.of(access.index());
      if (!uses(access, innermost.index()) || !place.scope().isRegular(index)) {
        continue;
      }
      Polynomial stride = index.coefficient(innermost.index());
      double step = stride.isConstant() ? Math.abs(stride.constant()) * innermost.step() : LINE;
      int size = access.type().lane().bytes();
      boolean jumps = access.array().uses(innermost.index()) || !stride.isConstant();
      double bytes = jumps ? Math.max(LINE, size * access.type().lanes()) : step * size;
      double reach = footprint(access, place, bytes);
      double cycles =
          Math.min(bytes, Math.max(LINE, size * innermost.step() * 4))
              / levelOf(reach).bytesPerCycle;
      long line = jumps ? index.constant() * size / LINE : 0;
      if (streams.add(List.of(access.array(), index.plus(-index.constant()), line))) {
        total += cycles;
      }
    }
    return total;
  }

  /** The bytes touched until a loop comes back to the same lines. */
  private static double footprint(Stmt.Access access, Place place, double perIteration) {
    List<Loop.Range> ranges = place.scope().ranges();
    Var innermost = ranges.get(ranges.size() - 1).index();
    Polynomial index = Polynomial.of(access.index());
    double bytes = perIteration * place.visits().tripsOf(innermost);
    for (int depth = ranges.size() - 2; depth >= 0; depth--) {
      Loop.Range range = ranges.get(depth);
      Polynomial stride = index.coefficient(range.index());
      boolean staysInLine =
          !access.array().uses(range.index())
              && stride.isConstant()
              && Math.abs(stride.constant()) * range.step() * access.type().lane().bytes() < LINE;
      double trips = place.visits().tripsOf(range.index());
      if (staysInLine && trips > 1) {
        break;
      }
      // Each of a group's jammed iterations walks rows of its own.
      bytes *= Math.max(1, trips) * (range.step() <= MAX_JAM && !stride.is(1) ? range.step() : 1);
    }
    return bytes;
  }

  private static Level levelOf(double bytes) {
    for (Level level : LEVELS) {
      if (bytes <= level.bytes) {
        return level;
      }
    }
    return LEVELS.get(LEVELS.size() - 1);
  }

  private static boolean uses(Stmt.Access access, Var index) {
    Expr array = access.array();
    return array.uses(index) || access.index().uses(index);
  }
}
