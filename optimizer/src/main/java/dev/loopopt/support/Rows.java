package dev.loopopt.support;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * Checks that an array of arrays is a matrix. The methods use nothing that a class file of version
 * 45 cannot hold.
 */
public final class Rows {
  private Rows() {}

  /** A private copy of every level but the last, which no other thread can change; else null. */
  public static Object @Nullable [] snapshot(Object @Nullable [] rows) {
    if (rows == null || !Heap.hasRoom((long) Long.BYTES * rows.length)) {
      return null;
    }
    Object[] copy;
    try {
      copy = rows.clone();
    } catch (OutOfMemoryError full) {
      return null;
    }
    for (int i = 0; copy instanceof Object[][] && i < copy.length; i++) {
      Object[] inner = snapshot((Object[]) copy[i]);
      if (inner == null) {
        return null;
      }
      copy[i] = inner;
    }
    return copy;
  }

  /**
   * The length of all arrays {@code depth} subscripts down, or -1 if they differ or one is null.
   */
  public static int extent(Object[] rows, int depth) {
    int common = -1;
    for (int i = 0; i < rows.length; i++) {
      Object row = rows[i];
      if (row == null) {
        return -1;
      }
      int length = depth == 1 ? Array.getLength(row) : extent((Object[]) row, depth - 1);
      if (i > 0 && length != common) {
        return -1;
      }
      common = length;
    }
    return common;
  }

  /** A hash table of a matrix's {@code count} last-level rows, or null if one occurs twice. */
  public static Object @Nullable [] table(Object[] rows, int count) {
    int slots = Integer.highestOneBit(count) * 8;
    if (!Heap.hasRoom((long) Long.BYTES * slots)) {
      return null;
    }
    Object[] table;
    try {
      table = new Object[slots];
    } catch (OutOfMemoryError full) {
      return null;
    }
    return isNew(table, rows, true) ? table : null;
  }

  /** Whether the table holds neither this array nor any of its rows; {@code add} enters them. */
  public static boolean isNew(Object[] table, @Nullable Object array, boolean add) {
    if (!(array instanceof Object[] rows)) {
      return array == null || probe(table, array, add);
    }
    boolean deeper = rows instanceof Object[][];
    for (int i = 0; i < rows.length; i++) {
      if (deeper ? !isNew(table, rows[i], add) : !probe(table, rows[i], add)) {
        return false;
      }
    }
    return true;
  }

  private static boolean probe(Object[] table, Object row, boolean add) {
    int mask = table.length - 1;
    int slot = System.identityHashCode(row) & mask;
    for (; table[slot] != null; slot = (slot + 1) & mask) {
      if (table[slot] == row) {
        return false;
      }
    }
    if (add) {
      table[slot] = row;
    }
    return true;
  }

  /** The first position of {@code row}, or -1. */
  public static int indexOf(Object[] rows, @Nullable Object row) {
    for (int i = 0; i < rows.length; i++) {
      if (rows[i] == row) {
        return i;
      }
    }
    return -1;
  }

  /** Copies the rows end to end into {@code flat} from {@code at}; returns where they end. */
  public static int flatten(Object[] rows, Object flat, int at, int width) {
    int end = at;
    for (int i = 0; i < rows.length; i++) {
      if (rows[i] instanceof Object[] inner) {
        end = flatten(inner, flat, end, width);
      } else {
        System.arraycopy(rows[i], 0, flat, end, width);
        end += width;
      }
    }
    return end;
  }
}
