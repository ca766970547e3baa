package dev.loopopt.analysis;

import dev.loopopt.analysis.Polynomial.Monomial;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Recovers the subscripts of {@code a[i * n + j]}. Two such indices are equal exactly when both
 * parts are, provided that the columns differ by less than {@code n}; a guard checks that.
 */
final class Delinearizer {
  /** Values of two accesses that are equal when the accesses touch one element. */
  record Pair(Polynomial first, Polynomial second) {}

  private Delinearizer() {}

  static List<Pair> split(Polynomial first, Scope atFirst, Polynomial second, Scope atSecond) {
    List<Polynomial> strides = new ArrayList<>();
    addStrides(first, atFirst.facts(), strides);
    addStrides(second, atFirst.facts(), strides);
    if (!strides.isEmpty() && atFirst.isRegular(first) && atSecond.isRegular(second)) {
      for (Polynomial stride : strides) {
        Pair rows = new Pair(quotient(first, stride), quotient(second, stride));
        Pair columns =
            new Pair(
                first.minus(rows.first.times(stride)), second.minus(rows.second.times(stride)));
        boolean shrinks =
            weight(columns.first) + weight(columns.second) < weight(first) + weight(second);
        if (shrinks && stayWithin(columns, atFirst, atSecond, stride)) {
          List<Pair> pairs = new ArrayList<>(split(rows.first, atFirst, rows.second, atSecond));
          pairs.addAll(split(columns.first, atFirst, columns.second, atSecond));
          return pairs;
        }
      }
    }
    return List.of(new Pair(first, second));
  }

  /** Adds the invariant factors of varying atoms, those of the highest degree first. */
  private static void addStrides(Polynomial index, Facts facts, List<Polynomial> strides) {
    for (Expr atom : index.atoms()) {
      Polynomial stride = index.coefficient(atom);
      if (!facts.isInvariant(atom) && !stride.isConstant() && Scope.top(facts).isRegular(stride)) {
        int degree = leading(stride).getKey().atoms().size();
        stride = stride.times(Long.signum(leading(stride).getValue()));
        int position = 0;
        while (position < strides.size()
            && leading(strides.get(position)).getKey().atoms().size() >= degree) {
          position++;
        }
        if (!strides.contains(stride)) {
          strides.add(position, stride);
        }
      }
    }
  }

  private static Map.Entry<Monomial, Long> leading(Polynomial value) {
    Map.Entry<Monomial, Long> leading = Map.entry(Monomial.ONE, 0L);
    for (Map.Entry<Monomial, Long> term : value.terms().entrySet()) {
      if (term.getKey().atoms().size() > leading.getKey().atoms().size()) {
        leading = term;
      }
    }
    return leading;
  }

  /** Falls as products are split off, so the recursion ends. */
  private static long weight(Polynomial value) {
    long weight = 0;
    for (Monomial monomial : value.terms().keySet()) {
      weight += monomial.atoms().size() < 2 ? 0 : 1L << (5 * Math.min(10, monomial.atoms().size()));
    }
    return weight;
  }

  private static Polynomial quotient(Polynomial value, Polynomial stride) {
    Map.Entry<Monomial, Long> leading = leading(stride);
    Polynomial quotient = Polynomial.ZERO;
    for (Map.Entry<Monomial, Long> term : value.quotient(leading.getKey()).terms().entrySet()) {
      quotient =
          quotient.plus(Polynomial.term(term.getKey(), term.getValue() / leading.getValue()));
    }
    return quotient;
  }

  private static boolean stayWithin(
      Pair columns, Scope atFirst, Scope atSecond, Polynomial stride) {
    Bounds bounds = new Bounds(atFirst.facts());
    Expr within =
        Exprs.and(
            gapBelow(stride, columns.first, atFirst, columns.second, atSecond, bounds),
            gapBelow(stride, columns.second, atSecond, columns.first, atFirst, bounds));
    return atFirst
        .facts()
        .assume(Exprs.and(bounds.premises(), within), "columns stay in their row");
  }

  private static Expr gapBelow(
      Polynomial stride,
      Polynomial high,
      Scope atHigh,
      Polynomial low,
      Scope atLow,
      Bounds bounds) {
    Polynomial most = bounds.upper(high, atHigh);
    Polynomial least = bounds.lower(low, atLow);
    return Bounds.nonNegative(
        most == null || least == null
            ? Polynomial.of(-1)
            : stride.minus(most).plus(least).plus(-1));
  }
}
