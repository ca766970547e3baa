package dev.loopopt.x86.selection;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A shuffle of one source as two: one moves whole ints, the other bytes within their blocks. */
record Route(Picks first, Picks second) {
  private static final int BLOCK = Picks.BLOCK;

  /** Possible where each block of the result reads at most four ints. */
  static @Nullable Route intsThenBytes(Picks picks) {
    int[] gather = new int[picks.size()];
    int[] arrange = picks.toArray();
    Arrays.fill(gather, Picks.ANY);
    for (int block = 0; block < gather.length; block += BLOCK) {
      List<Integer> ints = new ArrayList<>();
      for (int i = block; i < block + BLOCK; i++) {
        int pick = picks.at(i);
        if (pick >= 0) {
          if (!ints.contains(pick / 4)) {
            ints.add(pick / 4);
          }
          if (ints.size() > 4) {
            return null;
          }
          arrange[i] = block + 4 * ints.indexOf(pick / 4) + pick % 4;
          gather[arrange[i]] = pick;
        }
      }
    }
    return new Route(new Picks(gather), new Picks(arrange));
  }

  /** Possible where each int of the result reads one block, and no block feeds more than four. */
  static @Nullable Route bytesThenInts(Picks picks) {
    int[] arrange = new int[picks.size()];
    int[] spread = new int[picks.size()];
    int[] filled = new int[picks.size() / BLOCK];
    Arrays.fill(arrange, Picks.ANY);
    Arrays.fill(spread, Picks.ANY);
    for (int start = 0; start < spread.length; start += 4) {
      int block = -1;
      for (int i = start; i < start + 4; i++) {
        int own = picks.at(i) < 0 ? block : picks.at(i) / BLOCK;
        if (block >= 0 && own != block) {
          return null;
        }
        block = own;
      }
      if (block >= 0 && filled[block] == BLOCK) {
        return null;
      }
      for (int i = start; i < start + 4; i++) {
        spread[i] = block < 0 ? picks.at(i) : block * BLOCK + filled[block]++;
        if (block >= 0) {
          arrange[spread[i]] = picks.at(i);
        }
      }
    }
    return new Route(new Picks(arrange), new Picks(spread));
  }
}
