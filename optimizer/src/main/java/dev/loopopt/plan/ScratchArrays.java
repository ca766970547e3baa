package dev.loopopt.plan;

import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.support.NewArrays;
import dev.loopopt.support.Rows;
import dev.loopopt.support.ScratchPool;
import dev.loopopt.transform.Helpers;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The scratch arrays that candidate schedules ask for. Only those of the chosen one are made. */
final class ScratchArrays {
  /** The size of the largest scratch array. */
  static final int MAX_BYTES = 64 << 20;

  private final boolean pooled;
  private final Map<Var, Expr> lengths = new LinkedHashMap<>();
  private final Map<Var, Expr> widths = new HashMap<>();
  private final Map<Expr, Matrix> copies = new LinkedHashMap<>();

  ScratchArrays(boolean pooled) {
    this.pooled = pooled;
  }

  /** An array of rows of this width, or of elements if the width is zero. */
  Var reserve(Prim element, Expr length, Expr width) {
    Type.Array row = new Type.Array(element);
    Var array = new Var(Const.is(width, 0) ? row : new Type.Array(row), "scratch");
    widths.put(array, width);
    lengths.put(array, length);
    return array;
  }

  /** Has the array start as a flat copy of the matrix. */
  void fill(Expr array, Matrix matrix) {
    copies.put(array, matrix);
  }

  Optional<Expr> copyOf(Matrix matrix) {
    for (Map.Entry<Expr, Matrix> copy : copies.entrySet()) {
      if (copy.getValue().equals(matrix)) {
        return Optional.of(copy.getKey());
      }
    }
    return Optional.empty();
  }

  /** The length asked for, if {@code array} is scratch. */
  Optional<Expr> lengthOf(Expr array) {
    return Optional.ofNullable(array instanceof Var variable ? lengths.get(variable) : null);
  }

  /** The scratch arrays among {@code used} that a loop may write, unlike the flat copies. */
  Set<Var> written(Set<Var> used) {
    Set<Var> written = new HashSet<>(used);
    written.retainAll(lengths.keySet());
    written.removeIf(copies::containsKey);
    return written;
  }

  /** The bytes that each run allocates for the arrays among {@code used}. */
  double freshBytes(Set<Var> used, Visits sizes) {
    double bytes = 0;
    for (Map.Entry<Var, Expr> array : lengths.entrySet()) {
      if (!pooled && used.contains(array.getKey())) {
        long width = Math.max(1, sizes.value(Objects.requireNonNull(widths.get(array.getKey()))));
        bytes += (double) sizes.value(array.getValue()) * width * element(array.getKey()).bytes();
      }
    }
    return bytes;
  }

  private static Prim element(Var array) {
    return (Prim) ((Type.Array) array.type()).leaf();
  }

  /** Gets the arrays among {@code used}, behind checks. */
  void acquire(Set<Var> used, Builder out) {
    lengths.forEach(
        (array, length) -> {
          if (used.contains(array)) {
            Expr[] shape = {descriptor(array), length, Objects.requireNonNull(widths.get(array))};
            Stmt.Call get =
                pooled
                    ? Helpers.call(ScratchPool.class, "borrow", shape)
                    : Helpers.call(NewArrays.class, "allocate", shape);
            out.add(new Stmt.Let(array, Exprs.apply(Op.AS, array.type(), out.add(get).get(0))));
            out.add(
                new Stmt.Check(
                    Exprs.notNull(array),
                    Stmt.Check.Reason.ASSUMPTION,
                    "scratch memory is free",
                    0));
            Matrix source = copies.get(array);
            if (source != null) {

              out.add(
                  Helpers.call(
                      Rows.class,
                      "flatten",
                      source.snapshot(),
                      array,
                      Const.of(0),
                      source.width()));
            }
          }
        });
  }

  void release(Set<Var> used, Builder out) {
    for (Var array : lengths.keySet()) {
      if (pooled && used.contains(array)) {
        out.add(Helpers.call(ScratchPool.class, "release", descriptor(array), array));
      }
    }
  }

  private static Expr descriptor(Var array) {
    return Const.of(element(array).javaClass().descriptorString().charAt(0));
  }
}
