package dev.loopopt.x86.selection;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.x86.machine.Opcode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Turns an array and an index into a base that can be hoisted, a scaled register and an offset. */
final class Addresses {
  /** Constants below this become displacements. Adding one to a valid index cannot wrap. */
  private static final long SMALL = 1 << 24;

  private final Values values;
  private final Graph graph;
  private final Set<Var> params;
  private final boolean exactSubscripts;
  private final Map<Expr, Counter> counters = new HashMap<>();

  Addresses(Values values, Routine routine) {
    this.values = values;
    this.graph = values.graph;
    this.params = new HashSet<>(routine.params());
    this.exactSubscripts = routine.exactSubscripts();
  }

  Counter count(Loop.Range range, int depth, boolean innermost) {
    Counter counter = new Counter(values, range, depth, innermost);
    counters.put(range.index(), counter);
    return counter;
  }

  Node of(Stmt.Access access) {
    Node array = values.of(access.array());
    int scale = access.type().lane().bytes();
    if (access.index().type() instanceof Type.Vector) {
      return graph.address(array, values.of(access.index()), scale, 0);
    }
    Polynomial index = Polynomial.of(access.index());
    int offset = Math.abs(index.constant()) < SMALL ? (int) index.constant() : 0;
    Counter counter = null;
    boolean exact = exactSubscripts;
    for (Expr atom : index.atoms()) {
      Counter other = counters.get(atom);
      if (other == null) {
        exact &= params.containsAll(atom.vars());
      } else if (counter == null || other.index().depth > counter.index().depth) {
        counter = other;
      }
    }
    Polynomial stride = counter == null ? null : index.stride(counter.variable()).orElse(null);
    if (counter != null && stride != null) {
      Polynomial rest = index.without(counter.variable());
      if (exact) {
        Node base = plus(array, rest.plus(-offset).toExpr(Prim.LONG), scale);
        return strided(base, counter, stride.times(scale), offset * scale);
      }
      // An int plus a loop index and an offset of zero or more cannot wrap into an array.
      int ahead = Math.max(0, offset);
      Expr start = Exprs.convert(rest.plus(-ahead).toExpr(Prim.INT), Prim.LONG);
      if (stride.is(1) && values.of(start).depth < counter.index().depth) {
        return graph.address(plus(array, start, scale), counter.index(), scale, ahead * scale);
      }
    }
    Expr varying =
        exact
            ? index.plus(-offset).toExpr(Prim.LONG)
            : Exprs.convert(index.plus(-offset).toExpr(Prim.INT), Prim.LONG);
    return graph.address(
        array, Const.is(varying, 0) ? null : values.of(varying), scale, offset * scale);
  }

  private Node strided(Node base, Counter counter, Polynomial bytes, int offset) {
    return bytes.is(1) || bytes.is(2) || bytes.is(4) || bytes.is(8)
        ? graph.address(base, counter.index(), (int) bytes.constant(), offset)
        : graph.address(base, counter.times(bytes.toExpr(Prim.LONG)), 1, offset);
  }

  private Node plus(Node array, Expr elements, int scale) {
    return Const.is(elements, 0)
        ? array
        : graph.op(Opcode.LEA, 8, graph.address(array, values.of(elements), scale, 0));
  }
}
