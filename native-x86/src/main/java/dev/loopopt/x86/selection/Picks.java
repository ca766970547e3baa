package dev.loopopt.x86.selection;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** For each byte of a shuffle's result, the byte of a source that it takes. */
final class Picks {
  static final int ZERO = -1;

  /** The byte may hold anything. */
  static final int ANY = -2;

  /** Added to an offset in the second source. */
  static final int SECOND = 64;

  /** The bytes between which most shuffle instructions can move data. */
  static final int BLOCK = 16;

  private final int[] bytes;

  /** Pads the picks to the least register that holds them and everything they read. */
  Picks(int[] wanted) {
    int needed = BLOCK;
    for (int i = 0; i < wanted.length; i++) {
      needed = Math.max(needed, wanted[i] == ANY ? 0 : Math.max(i, wanted[i] % SECOND) + 1);
    }
    bytes = new int[Integer.highestOneBit(2 * needed - 1)];
    Arrays.fill(bytes, ANY);
    System.arraycopy(wanted, 0, bytes, 0, Math.min(wanted.length, bytes.length));
  }

  int size() {
    return bytes.length;
  }

  int at(int position) {
    return bytes[position];
  }

  int[] toArray() {
    return bytes.clone();
  }

  boolean has(int pick) {
    for (int other : bytes) {
      if (other == pick) {
        return true;
      }
    }
    return false;
  }

  /** Whether any byte comes from the first source (0) or the second (1). */
  boolean reads(int source) {
    for (int pick : bytes) {
      if (pick >= 0 && pick / SECOND == source) {
        return true;
      }
    }
    return false;
  }

  /** The bytes of one source, as the first, with {@code filler} for those of the other. */
  Picks only(int source, int filler) {
    int[] kept = toArray();
    for (int i = 0; i < kept.length; i++) {
      if (kept[i] >= 0) {
        kept[i] = kept[i] / SECOND == source ? kept[i] % SECOND : filler;
      }
    }
    return new Picks(kept);
  }

  /** The same picks when the second source lies at {@code offset} in the first. */
  Picks joined(int offset) {
    int[] joined = toArray();
    for (int i = 0; i < joined.length; i++) {
      joined[i] += joined[i] >= SECOND ? offset - SECOND : 0;
    }
    return new Picks(joined);
  }

  Picks swapped() {
    int[] swapped = toArray();
    for (int i = 0; i < swapped.length; i++) {
      swapped[i] ^= swapped[i] >= 0 ? SECOND : 0;
    }
    return new Picks(swapped);
  }

  /** Whether every byte that is read lies at or after {@code from} and before {@code to}. */
  boolean readsWithin(int from, int to) {
    for (int pick : bytes) {
      if (pick >= 0 && (pick % SECOND < from || pick % SECOND >= to)) {
        return false;
      }
    }
    return true;
  }

  boolean staysInBlocks() {
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] >= 0 && bytes[i] % SECOND / BLOCK != i / BLOCK) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether each group of {@code period} bytes takes a window that starts {@code shift} bytes into
   * the same group of the first source, and goes on with {@code then}: the second source or zeros.
   */
  boolean slides(int period, int shift, int then) {
    for (int i = 0; i < bytes.length; i++) {
      int over = then < 0 ? then : then + i + shift - period;
      if (bytes[i] != ANY && bytes[i] != (i % period + shift < period ? i + shift : over)) {
        return false;
      }
    }
    return true;
  }

  /** Whether each block alternates elements of both sources, from their lower or upper halves. */
  boolean interleaves(int width, int half) {
    for (int i = 0; i < bytes.length; i++) {
      int element = i % BLOCK / width;
      int offset = i / BLOCK * BLOCK + half * BLOCK / 2 + element / 2 * width + i % width;
      if (bytes[i] != ANY && bytes[i] != element % 2 * SECOND + offset) {
        return false;
      }
    }
    return true;
  }

  /** The picks in units of {@code width} bytes, or null if they split such an element. */
  int @Nullable [] elements(int width) {
    int[] elements = new int[bytes.length / width];
    Arrays.fill(elements, ANY);
    for (int i = 0; i < bytes.length; i++) {
      int pick = bytes[i];
      if (pick != ANY) {
        int element = pick == ZERO ? ZERO : pick / width;
        if ((pick >= 0 && pick % width != i % width) || !agree(elements, i / width, element)) {
          return null;
        }
      }
    }
    return elements;
  }

  /**
   * The picks of four ints that every block repeats, numbered 0 to 3 in the first source and 4 to 7
   * in the second, or null.
   */
  int @Nullable [] repeatedInts() {
    int[] ints = has(ZERO) || !staysInBlocks() ? null : elements(4);
    if (ints == null) {
      return null;
    }
    int[] four = {ANY, ANY, ANY, ANY};
    for (int i = 0; i < ints.length; i++) {
      if (ints[i] != ANY && !agree(four, i % 4, ints[i] % 4 + ints[i] / (SECOND / 4) * 4)) {
        return null;
      }
    }
    return four;
  }

  /** Settles a position on a pick, unless it has another already. */
  private static boolean agree(int[] picks, int position, int pick) {
    if (picks[position] == ANY) {
      picks[position] = pick;
    }
    return picks[position] == pick;
  }
}
