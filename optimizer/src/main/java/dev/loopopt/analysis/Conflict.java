package dev.loopopt.analysis;

import dev.loopopt.analysis.Polynomial.Monomial;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The inequalities under which two accesses touch one element. Each monomial is an unknown, and one
 * that changes inside the loop is a separate unknown for each access.
 */
final class Conflict {
  /** An atom about which nothing is known, on either side. */
  static final Var ANY = new Var(Prim.INT, "any");

  /** {@code first + second >= 0}, with each part read at its own access. */
  private record Constraint(Polynomial first, Polynomial second) {}

  private final Facts facts;
  private final Set<Var> local;
  private final Reference first;
  private final Reference second;
  private final List<Constraint> constraints = new ArrayList<>();
  private boolean excluded;

  /** {@code local} holds the variables that may differ between the two accesses. */
  Conflict(Reference first, Reference second, Set<Var> local) {
    this.facts = first.scope().facts();
    this.local = local;
    this.first = first;
    this.second = second;
    for (int i = 0; i < first.subscripts().size(); i++) {
      for (Delinearizer.Pair pair :
          Delinearizer.split(
              first.subscripts().get(i),
              first.scope(),
              second.subscripts().get(i),
              second.scope())) {
        Polynomial gap = pair.first().minus(pair.second());
        excluded |= gap.isConstant() && !gap.is(0) && !pair.first().usesAny(local);
        requireEqual(pair.first(), pair.second());
      }
    }
    for (Polynomial bound : excluded ? List.<Polynomial>of() : domain(first.scope())) {
      require(bound, Polynomial.ZERO);
    }
    for (Polynomial bound : excluded ? List.<Polynomial>of() : domain(second.scope())) {
      require(Polynomial.ZERO, bound);
    }
  }

  void require(Polynomial atFirst, Polynomial atSecond) {
    constraints.add(new Constraint(atFirst, atSecond));
  }

  void requireEqual(Polynomial atFirst, Polynomial atSecond) {
    require(atFirst, atSecond.times(-1));
    require(atFirst.times(-1), atSecond);
  }

  /** As {@link #isPossible}, with one more inequality for this question alone. */
  boolean isPossibleWith(Polynomial atFirst, Polynomial atSecond) {
    require(atFirst, atSecond);
    boolean possible = isPossible();
    constraints.remove(constraints.size() - 1);
    return possible;
  }

  /** False when no solution exists, or when a guard that this adds rules them out. */
  boolean isPossible() {
    if (excluded) {
      return false;
    }
    Columns columns = new Columns();
    List<long[]> rows = columns.rows();
    List<long[]> onInvariants = Inequalities.project(rows, columns.varying);
    if (onInvariants == null || Inequalities.project(onInvariants, columns.all()) == null) {
      return false;
    }
    Expr avoided = Const.FALSE;
    for (long[] row : onInvariants) {
      avoided = Exprs.or(avoided, Bounds.nonNegative(columns.polynomial(row).times(-1).plus(-1)));
    }
    return !facts.assumeIfSeen(avoided, "accesses to " + first.base() + " do not overlap")
        && !areApart(first, second)
        && !areApart(second, first);
  }

  /** Parts of one array that never meet, such as two blocks that a stride hides from the solver. */
  private boolean areApart(Reference low, Reference high) {
    if (low.subscripts().size() > 1
        || !low.scope().isRegular(low.index())
        || !high.scope().isRegular(high.index())) {
      return false;
    }
    Bounds bounds = new Bounds(facts);
    Polynomial end = bounds.upper(low.index(), low.scope());
    Polynomial start = bounds.lower(high.index(), high.scope());
    return end != null
        && start != null
        && facts.assumeIfSeen(
            Exprs.and(bounds.premises(), Bounds.nonNegative(start.minus(end).plus(-1))),
            "accesses to " + low.base() + " do not overlap");
  }

  private List<Polynomial> domain(Scope scope) {
    List<Polynomial> bounds = new ArrayList<>();
    for (Loop.Range range : scope.ranges()) {
      Polynomial index = Polynomial.atom(range.index());
      addBound(index.minus(Polynomial.of(range.from())), bounds);
      addBound(Polynomial.of(range.to()).minus(index).plus(-1), bounds);
    }
    return bounds;
  }

  /** Being below a minimum, or above a maximum, is a bound for each of its operands. */
  private void addBound(Polynomial bound, List<Polynomial> bounds) {
    for (Expr atom : bound.atoms()) {
      if ((atom.is(Op.MIN) || atom.is(Op.MAX))
          && !facts.isInvariant(atom)
          && bound.coefficient(atom).is(atom.is(Op.MIN) ? 1 : -1)) {
        for (Expr operand : atom.args()) {
          addBound(
              bound.without(atom).plus(Polynomial.of(operand).times(bound.coefficient(atom))),
              bounds);
        }
        break;
      }
    }
    bounds.add(bound);
  }

  /** The constraints as rows of numbers. Column 0 is the constant. */
  private final class Columns {
    final List<Monomial> monomials = new ArrayList<>(List.of(Monomial.ONE));
    final Map<Monomial, Integer> atFirst = new HashMap<>(Map.of(Monomial.ONE, 0));
    final Map<Monomial, Integer> atSecond = new HashMap<>(atFirst);
    final BitSet varying = new BitSet();

    List<long[]> rows() {
      for (Constraint constraint : constraints) {
        number(constraint.first, atFirst, atSecond);
        number(constraint.second, atSecond, atFirst);
      }
      List<long[]> rows = new ArrayList<>();
      for (Constraint constraint : constraints) {
        long[] row = new long[monomials.size()];
        fill(row, constraint.first, atFirst);
        fill(row, constraint.second, atSecond);
        rows.add(row);
      }
      return rows;
    }

    BitSet all() {
      BitSet all = new BitSet();
      all.set(1, monomials.size());
      return all;
    }

    Polynomial polynomial(long[] row) {
      Polynomial sum = Polynomial.ZERO;
      for (int column = 0; column < row.length; column++) {
        sum =
            row[column] == 0 ? sum : sum.plus(Polynomial.term(monomials.get(column), row[column]));
      }
      return sum;
    }

    private void number(
        Polynomial value, Map<Monomial, Integer> own, Map<Monomial, Integer> other) {
      for (Monomial monomial : value.terms().keySet()) {
        if (!own.containsKey(monomial)) {
          int column = monomials.size();
          monomials.add(monomial);
          own.put(monomial, column);
          boolean shared = true;
          for (Expr atom : monomial.atoms()) {
            shared &= !atom.equals(ANY) && !atom.usesAny(local);
            if (!facts.isInvariant(atom)) {
              varying.set(column);
            }
          }
          if (shared) {
            other.put(monomial, column);
          }
        }
      }
    }

    private static void fill(long[] row, Polynomial value, Map<Monomial, Integer> columns) {
      for (Map.Entry<Monomial, Long> term : value.terms().entrySet()) {
        row[columns.getOrDefault(term.getKey(), 0)] += term.getValue();
      }
    }
  }
}
