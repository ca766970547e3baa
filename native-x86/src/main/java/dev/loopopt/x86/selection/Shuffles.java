package dev.loopopt.x86.selection;

import static dev.loopopt.x86.machine.Opcode.VALIGND;
import static dev.loopopt.x86.machine.Opcode.VEXTRACTI128;
import static dev.loopopt.x86.machine.Opcode.VEXTRACTI64X4;
import static dev.loopopt.x86.machine.Opcode.VINSERTI128;
import static dev.loopopt.x86.machine.Opcode.VINSERTI64X4;
import static dev.loopopt.x86.machine.Opcode.VPALIGNR;
import static dev.loopopt.x86.machine.Opcode.VPANDD;
import static dev.loopopt.x86.machine.Opcode.VPBLENDD;
import static dev.loopopt.x86.machine.Opcode.VPERM2I128;
import static dev.loopopt.x86.machine.Opcode.VPERMB;
import static dev.loopopt.x86.machine.Opcode.VPERMD;
import static dev.loopopt.x86.machine.Opcode.VPERMQ;
import static dev.loopopt.x86.machine.Opcode.VPERMT2B;
import static dev.loopopt.x86.machine.Opcode.VPERMT2D;
import static dev.loopopt.x86.machine.Opcode.VPERMT2W;
import static dev.loopopt.x86.machine.Opcode.VPERMW;
import static dev.loopopt.x86.machine.Opcode.VPORD;
import static dev.loopopt.x86.machine.Opcode.VPSHUFB;
import static dev.loopopt.x86.machine.Opcode.VPSHUFD;
import static dev.loopopt.x86.machine.Opcode.VPUNPCKHBW;
import static dev.loopopt.x86.machine.Opcode.VPUNPCKHDQ;
import static dev.loopopt.x86.machine.Opcode.VPUNPCKHQDQ;
import static dev.loopopt.x86.machine.Opcode.VPUNPCKHWD;
import static dev.loopopt.x86.machine.Opcode.VPUNPCKLBW;
import static dev.loopopt.x86.machine.Opcode.VPUNPCKLDQ;
import static dev.loopopt.x86.machine.Opcode.VPUNPCKLQDQ;
import static dev.loopopt.x86.machine.Opcode.VPUNPCKLWD;
import static dev.loopopt.x86.machine.Opcode.VSHUFPS;

import dev.loopopt.x86.machine.Opcode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds few instructions for any constant rearrangement of the bytes of one or two vectors. */
final class Shuffles {
  private static final int BLOCK = Picks.BLOCK;
  private static final int YMM = 32;

  private final Graph graph;

  Shuffles(Graph graph) {
    this.graph = graph;
  }

  Node of(Node source, int[] picks) {
    return of(source, source, picks);
  }

  Node of(Node first, Node second, int[] wanted) {
    int[] bytes = wanted.clone();
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] >= 0 && (bytes[i] < Picks.SECOND ? first : second).isZero()) {
        bytes[i] = Picks.ZERO;
      }
    }
    Picks picks = new Picks(bytes);
    if (first == second || !picks.reads(1)) {
      return single(first, picks.joined(0));
    }
    return picks.reads(0) ? pair(first, second, picks) : single(second, picks.joined(0));
  }

  private Node single(Node source, Picks picks) {
    int size = picks.size();
    if (!picks.reads(0)) {
      return graph.zero();
    } else if (picks.slides(size, 0, 0)) {
      return source;
    } else if (picks.staysInBlocks()) {
      int[] ints = picks.repeatedInts();
      return ints != null
          ? graph.op(VPSHUFD, size, fourOfFour(ints), source)
          : graph.op(VPSHUFB, size, source, indices(picks.toArray(), 1, BLOCK));
    } else if (picks.slides(size, size / 2, Picks.ANY)) {
      return graph.op(size == YMM ? VEXTRACTI128 : VEXTRACTI64X4, size, 1, source);
    }
    Node aligned = aligned(source, source, picks, 0);
    aligned = aligned != null ? aligned : aligned(source, graph.zero(), picks, Picks.ZERO);
    aligned = aligned != null ? aligned : alignedAfterZeros(source, picks);
    if (aligned != null) {
      return aligned;
    }
    int[] longs = size == YMM ? picks.elements(8) : null;
    if (longs != null) {
      return zeroed(graph.op(VPERMQ, size, fourOfFour(longs), source), picks);
    }
    Node spread = size == YMM && !graph.hasAvx512() ? fromOneBlock(source, picks) : null;
    if (spread != null) {
      return spread;
    }
    for (int width = 4; width >= narrowestPermute(); width /= 2) {
      int[] elements = picks.elements(width);
      if (elements != null) {
        Opcode opcode = width == 4 ? VPERMD : width == 2 ? VPERMW : VPERMB;
        return zeroed(graph.op(opcode, size, indices(elements, width, size), source), picks);
      }
    }
    return acrossBlocks(source, picks);
  }

  /** One block, rearranged, in both halves or beside zeros. AMD's {@code vpermd} is slower. */
  private @Nullable Node fromOneBlock(Node source, Picks picks) {
    int[] bytes = picks.toArray();
    int[] upper = Arrays.copyOfRange(bytes, BLOCK, YMM);
    int block = picks.readsWithin(0, BLOCK) ? 0 : picks.readsWithin(BLOCK, YMM) ? 1 : -1;
    boolean repeats = Arrays.equals(bytes, 0, BLOCK, upper, 0, BLOCK);
    if (block < 0 || !(repeats || Arrays.stream(bytes, 0, BLOCK).allMatch(pick -> pick < 0))) {
      return null;
    }
    for (int i = 0; i < YMM; i++) {
      bytes[i] = i / BLOCK == block ? upper[i % BLOCK] : Picks.ANY;
    }
    Node arranged = single(source, new Picks(bytes));
    int zero = 8;
    return graph.op(VPERM2I128, YMM, block << 4 | (repeats ? block : zero), arranged, arranged);
  }

  private int narrowestPermute() {
    return graph.hasExtensions() ? 1 : graph.hasAvx512() ? 2 : 4;
  }

  /** Moves whole ints between blocks, and bytes within them, in either order. */
  private Node acrossBlocks(Node source, Picks picks) {
    Route route = Route.intsThenBytes(picks);
    route = route != null ? route : Route.bytesThenInts(picks);
    if (route != null) {
      return single(single(source, route.first()), route.second());
    }
    // The bytes that move by one distance in blocks always have a route.
    int[] some = picks.toArray();
    int[] rest = picks.toArray();
    int chosen = -1;
    for (int i = 0; i < some.length; i++) {
      if (some[i] >= 0) {
        int distance = Math.floorMod(some[i] / BLOCK - i / BLOCK, some.length / BLOCK);
        chosen = chosen < 0 ? distance : chosen;
        (distance == chosen ? rest : some)[i] = Picks.ZERO;
      }
    }
    return graph.op(VPORD, picks.size(), of(source, some), of(source, rest));
  }

  private Node pair(Node first, Node second, Picks picks) {
    int size = picks.size();
    Node fixed = fixedPattern(first, second, picks);
    fixed = fixed != null ? fixed : fixedPattern(second, first, picks.swapped());
    if (fixed != null) {
      return fixed;
    }
    boolean lowerHalves = size > BLOCK && picks.readsWithin(0, size / 2);
    boolean concatenates = lowerHalves && picks.joined(size / 2).slides(size, 0, 0);
    for (int width = 4;
        graph.hasAvx512() && !concatenates && width >= narrowestPermute();
        width /= 2) {
      int[] elements = picks.elements(width);
      if (elements != null) {
        for (int i = 0; i < elements.length; i++) {
          elements[i] -= elements[i] >= Picks.SECOND / width ? (Picks.SECOND - size) / width : 0;
        }
        Opcode opcode = width == 4 ? VPERMT2D : width == 2 ? VPERMT2W : VPERMT2B;
        Node indices = indices(elements, width, 2 * size);
        return zeroed(graph.op(opcode, size, first, indices, second), picks);
      }
    }
    if (lowerHalves) {
      Node joined = graph.op(size == YMM ? VINSERTI128 : VINSERTI64X4, size, 1, first, second);
      return single(joined, picks.joined(size / 2));
    }
    int[] ints = picks.has(Picks.ZERO) ? null : picks.elements(4);
    int filler = ints == null ? Picks.ZERO : Picks.ANY;
    Node a = single(first, picks.only(0, filler));
    Node b = single(second, picks.only(1, filler));
    if (ints == null) {
      return graph.op(VPORD, size, a, b);
    }
    int fromSecond = 0;
    for (int i = 0; i < ints.length; i++) {
      fromSecond |= ints[i] >= Picks.SECOND / 4 ? 1 << i : 0;
    }
    return graph.op(VPBLENDD, size, fromSecond, a, b);
  }

  /** The instructions on two sources that need no table. */
  private @Nullable Node fixedPattern(Node first, Node second, Picks picks) {
    int size = picks.size();
    for (int width = 1; width < BLOCK; width *= 2) {
      if (picks.interleaves(width, 0)) {
        Opcode low = Opcode.forBytes(width, VPUNPCKLBW, VPUNPCKLWD, VPUNPCKLDQ, VPUNPCKLQDQ);
        return graph.op(low, size, first, second);
      } else if (picks.interleaves(width, 1)) {
        Opcode high = Opcode.forBytes(width, VPUNPCKHBW, VPUNPCKHWD, VPUNPCKHDQ, VPUNPCKHQDQ);
        return graph.op(high, size, first, second);
      }
    }
    int shift = picks.at(0);
    if (shift > 0 && shift < BLOCK && picks.slides(BLOCK, shift, Picks.SECOND)) {
      return graph.op(VPALIGNR, size, shift, second, first);
    }
    int[] ints = picks.repeatedInts();
    if (ints != null && ints[0] < 4 && ints[1] < 4 && ints[2] / 4 == 1 && ints[3] / 4 == 1) {
      return graph.op(VSHUFPS, size, fourOfFour(ints), first, second);
    } else if (graph.hasAvx512() || size != YMM) {
      return aligned(first, second, picks, Picks.SECOND);
    }
    int[] blocks = picks.elements(BLOCK);
    if (blocks != null && blocks[0] / 4 == 0 && blocks[1] / 4 == 1 && !picks.has(Picks.ZERO)) {
      return graph.op(VPERM2I128, size, (blocks[0] & 1) | (blocks[1] - 2) << 4, first, second);
    } else if (shift > 0 && shift < size && picks.slides(size, shift, Picks.SECOND)) {
      Node middle = graph.op(VPERM2I128, size, 0x21, first, second);
      return shift < BLOCK
          ? graph.op(VPALIGNR, size, shift, middle, first)
          : graph.op(VPALIGNR, size, shift - BLOCK, second, middle);
    }
    return null;
  }

  /**
   * A window of whole ints on {@code first} and then {@code second}, which picks call {@code then}.
   */
  private @Nullable Node aligned(Node first, Node second, Picks picks, int then) {
    int shift = picks.at(0);
    int size = picks.size();
    boolean fits = graph.hasAvx512() && shift > 0 && shift < size && shift % 4 == 0;
    return fits && picks.slides(size, shift, then)
        ? graph.op(VALIGND, size, shift / 4, second, first)
        : null;
  }

  private @Nullable Node alignedAfterZeros(Node source, Picks picks) {
    int size = picks.size();
    int zeros = 0;
    while (picks.at(zeros) == Picks.ZERO) {
      zeros++;
    }
    int[] bytes = picks.swapped().toArray();
    for (int i = 0; i < zeros; i++) {
      bytes[i] = size - zeros + i;
    }
    return aligned(graph.zero(), source, new Picks(bytes), Picks.SECOND);
  }

  private Node zeroed(Node moved, Picks picks) {
    long[] kept = new long[picks.size()];
    for (int i = 0; i < kept.length; i++) {
      kept[i] = picks.at(i) == Picks.ZERO ? 0 : -1;
    }
    return picks.has(Picks.ZERO)
        ? graph.op(VPANDD, picks.size(), moved, graph.lanes(1, kept))
        : moved;
  }

  /** Negative picks stay negative, which {@code vpshufb} reads as zero. */
  private Node indices(int[] picks, int width, int modulus) {
    long[] lanes = new long[picks.length];
    for (int i = 0; i < lanes.length; i++) {
      lanes[i] = picks[i] % modulus;
    }
    return graph.lanes(width, lanes);
  }

  /** An immediate of four two-bit choices. */
  private static int fourOfFour(int[] picks) {
    return (picks[0] & 3) | (picks[1] & 3) << 2 | (picks[2] & 3) << 4 | (picks[3] & 3) << 6;
  }
}
