package dev.loopopt.transform;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compares the addresses of accesses that see the same values of their variables. */
final class Addresses {
  /** An index as its constant term and the rest. */
  private record Offset(Polynomial base, int constant) {}

  private final Set<Var> distinct = new HashSet<>();
  private final Map<Expr, Offset> offsets = new HashMap<>();

  /** Declares that {@link Aliasing#DISTINCT} holds for a variable. */
  void markDistinct(Var array) {
    distinct.add(array);
  }

  /** Whether both touch exactly the same elements, predicates aside. */
  boolean same(Stmt.Access a, Stmt.Access b) {
    return a.type().equals(b.type())
        && sameArray(a.array(), b.array())
        && sameIndex(a.index(), b.index());
  }

  boolean mayOverlap(Stmt.Access a, Stmt.Access b) {
    if (!mayAlias(a.array(), b.array())) {
      return false;
    }
    Integer distance = distance(a.index(), b.index());
    return distance == null || (distance < b.type().lanes() && distance > -a.type().lanes());
  }

  /** {@code a - b}, if both are {@code int} and that is a constant. */
  @Nullable Integer distance(Expr a, Expr b) {
    if (a.type() != Prim.INT || b.type() != Prim.INT) {
      return null;
    }
    if (a.equals(b)) {
      return 0;
    }
    Offset first = offset(a);
    Offset second = offset(b);
    return first.base().equals(second.base()) ? first.constant() - second.constant() : null;
  }

  private Offset offset(Expr index) {
    Offset offset = offsets.get(index);
    if (offset == null) {
      Polynomial whole = Polynomial.of(index);
      offset = new Offset(whole.plus(-whole.constant()), (int) whole.constant());
      offsets.put(index, offset);
    }
    return offset;
  }

  private boolean sameIndex(Expr a, Expr b) {
    return a.equals(b) || Integer.valueOf(0).equals(distance(a, b));
  }

  private boolean sameArray(Expr a, Expr b) {
    return a.equals(b)
        || (a.is(Op.ROW)
            && b.is(Op.ROW)
            && sameArray(a.arg(0), b.arg(0))
            && sameIndex(a.arg(1), b.arg(1)));
  }

  private boolean mayAlias(Expr a, Expr b) {
    Type first = Exprs.elementType(a);
    Type second = Exprs.elementType(b);
    if (first.isReference() || second.isReference()) {
      return first.isReference() && second.isReference();
    }
    if (first != second) {
      return false;
    }
    if (!distinct.contains(root(a)) || !distinct.contains(root(b))) {
      return true;
    }
    return root(a).equals(root(b)) && !rowsDiffer(a, b);
  }

  private boolean rowsDiffer(Expr a, Expr b) {
    if (!a.is(Op.ROW) || !b.is(Op.ROW)) {
      return false;
    }
    Integer distance = distance(a.arg(1), b.arg(1));
    return (distance != null && distance != 0) || rowsDiffer(a.arg(0), b.arg(0));
  }

  private static Expr root(Expr array) {
    return array.is(Op.ROW) ? root(array.arg(0)) : array;
  }
}
