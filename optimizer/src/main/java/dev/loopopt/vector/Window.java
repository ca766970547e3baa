package dev.loopopt.vector;

import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import java.util.List;

/** Consecutive elements of an array, read with the widest vectors that stay among them. */
final class Window {
  private final Prim element;
  private final int span;
  private final int size;

  /** A window of at least two elements. */
  Window(Prim element, int span, Target target) {
    this.element = element;
    this.span = span;
    this.size = Math.min(target.vectorBytes() / element.bytes(), Integer.highestOneBit(span));
  }

  /** Loads as many lanes as the mask has. */
  static Var load(Expr array, Expr index, Expr mask, int line, Builder out) {
    Var result = new Var(mask.type().withLane(Exprs.elementType(array).lane()), "v");
    out.add(new Stmt.Load(result, array, index, mask, line));
    return result;
  }

  int vectors() {
    return (span + size - 1) / size;
  }

  /** The lanes of each vector. */
  int size() {
    return size;
  }

  /** Where a vector starts. The last one overlaps its neighbour and ends with the window. */
  int start(int vector) {
    return Math.min(vector * size, span - size);
  }

  /** The elements at these offsets, or zero for -1, given the window's vectors. */
  Expr pick(List<Expr> vectors, int[] offsets) {
    int block = Vectors.BLOCK_BYTES / element.bytes();
    int[] positions = new int[offsets.length];
    for (int lane = 0; lane < offsets.length; lane++) {
      positions[lane] = -1;
      for (int vector = 0; vector < vectors(); vector++) {
        int within = offsets[lane] - start(vector);
        boolean sameBlock = within / block == lane * size / offsets.length / block;
        if (within >= 0 && within < size && (positions[lane] < 0 || sameBlock)) {
          positions[lane] = vector * size + within;
        }
      }
    }
    return Vectors.pick(vectors, positions);
  }
}
