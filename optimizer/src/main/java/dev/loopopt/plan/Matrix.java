package dev.loopopt.plan;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import java.util.List;

/**
 * An array of arrays that guards have shown to be rectangular.
 *
 * @param original the program's own array
 * @param snapshot the private copy of its row references that the kernel indexes
 * @param extents its length at each depth
 */
record Matrix(Expr original, Expr snapshot, List<Expr> extents, boolean isWritten) {
  Prim element() {
    return (Prim) ((Type.Array) original.type()).leaf();
  }

  /** The number of rows, or elements, that {@code depth} subscripts reach. */
  Polynomial count(int depth) {
    Polynomial count = Polynomial.of(1);
    for (Expr extent : extents.subList(0, depth)) {
      count = count.times(Polynomial.atom(extent));
    }
    return count;
  }

  Expr width() {
    return extents.get(extents.size() - 1);
  }

  Polynomial rowCount() {
    return count(extents.size() - 1);
  }
}
