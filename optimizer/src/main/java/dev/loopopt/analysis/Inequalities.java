package dev.loopopt.analysis;

import dev.loopopt.ir.Budget;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fourier-Motzkin elimination over the integers, within a budget. A row {@code r} stands for {@code
 * r[0] + r[1] * x1 + ... >= 0}. Dropping a row only admits more solutions, so running out of budget
 * is safe.
 */
final class Inequalities {
  private static final int MAX_ROWS = 96;
  private static final long MAX_COEFFICIENT = 1L << 30;

  private Inequalities() {}

  /** What every solution satisfies in the columns outside {@code unknowns}; null if none exists. */
  static @Nullable List<long[]> project(List<long[]> system, BitSet unknowns) {
    List<long[]> rows = new ArrayList<>();
    for (long[] row : system) {
      if (!add(rows, row.clone())) {
        return null;
      }
    }
    BitSet left = (BitSet) unknowns.clone();
    while (rows != null && !left.isEmpty()) {
      int column = cheapest(rows, left);
      left.clear(column);
      rows = eliminate(rows, column);
    }
    return rows;
  }

  /** Prefers columns with unit coefficients, whose elimination loses no integer information. */
  private static int cheapest(List<long[]> rows, BitSet columns) {
    int best = -1;
    long bestCost = Long.MAX_VALUE;
    for (int column = columns.nextSetBit(0); column >= 0; column = columns.nextSetBit(column + 1)) {
      long below = 0;
      long above = 0;
      long inexact = 0;
      for (long[] row : rows) {
        below += row[column] > 0 ? 1 : 0;
        above += row[column] < 0 ? 1 : 0;
        inexact |= Math.abs(row[column]) > 1 ? 1 : 0;
      }
      long cost = below * above + 1000 * inexact;
      if (cost < bestCost) {
        best = column;
        bestCost = cost;
      }
    }
    return best;
  }

  private static @Nullable List<long[]> eliminate(List<long[]> rows, int column) {
    List<long[]> result = new ArrayList<>();
    for (long[] row : rows) {
      if (row[column] == 0) {
        result.add(row);
      }
    }
    for (long[] below : rows) {
      for (int i = 0; below[column] > 0 && i < rows.size(); i++) {
        long[] above = rows.get(i);
        if (above[column] < 0) {
          long[] sum = new long[below.length];
          for (int c = 0; c < sum.length; c++) {
            sum[c] = below[c] * -above[column] + above[c] * below[column];
          }
          if (!add(result, sum)) {
            return null;
          }
        }
      }
    }
    return result;
  }

  /** Adds a row, tightened to integers; returns false if it cannot hold. */
  private static boolean add(List<long[]> rows, long[] row) {
    Budget.spend(1 + (row.length + rows.size()) / 8);
    long divisor = 0;
    for (int c = 1; c < row.length; c++) {
      divisor = gcd(divisor, Math.abs(row[c]));
    }
    if (divisor == 0) {
      return row[0] >= 0;
    }
    for (int c = 0; c < row.length; c++) {
      row[c] = Math.floorDiv(row[c], divisor);
      if (Math.abs(row[c]) > MAX_COEFFICIENT) {
        return true;
      }
    }
    for (int i = 0; i < rows.size(); i++) {
      long[] other = rows.get(i);
      if (Arrays.equals(row, 1, row.length, other, 1, row.length)) {
        rows.set(i, row[0] < other[0] ? row : other);
        return true;
      }
    }
    if (rows.size() < MAX_ROWS) {
      rows.add(row);
    }
    return true;
  }

  private static long gcd(long a, long b) {
    return b == 0 ? a : gcd(b, a % b);
  }
}
