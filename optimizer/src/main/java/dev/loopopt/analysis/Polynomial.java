package dev.loopopt.analysis;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Budget;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An integer expression as a sum of products of atoms, in exact arithmetic. An atom is any
 * expression but a sum, difference, product or constant left shift. Java's value is congruent to
 * the polynomial's, and equal wherever that lies in the type's range. In a kernel, guards have
 * shown this for every array index and loop bound that is made of loop indices and invariants.
 */
public final class Polynomial {
  public static final Polynomial ZERO = new Polynomial(Map.of());

  /** Larger sums and coefficients stay atoms, so arithmetic on polynomials cannot run away. */
  private static final int MAX_TERMS = 24;

  private static final long MAX_COEFFICIENT = 1L << 31;

  /** A product of atoms, in no order. The empty one is 1. */
  public record Monomial(List<Expr> atoms) {
    public static final Monomial ONE = new Monomial(List.of());

    public Monomial {
      atoms = List.copyOf(atoms);
    }

    Monomial times(Monomial other) {
      if (atoms.isEmpty() || other.atoms.isEmpty()) {
        return atoms.isEmpty() ? other : this;
      }
      List<Expr> all = new ArrayList<>(atoms);
      all.addAll(other.atoms);
      return new Monomial(all);
    }

    /** This product without the factors of {@code divisor}, if it has them all. */
    Optional<Monomial> over(Monomial divisor) {
      if (!atoms.containsAll(divisor.atoms)) {
        return Optional.empty();
      }
      List<Expr> rest = new ArrayList<>(atoms);
      for (Expr atom : divisor.atoms) {
        if (!rest.remove(atom)) {
          return Optional.empty();
        }
      }
      return Optional.of(new Monomial(rest));
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Monomial that
          && atoms.size() == that.atoms.size()
          && (atoms.equals(that.atoms) || over(that).isPresent());
    }

    @Override
    public int hashCode() {
      int sum = 0;
      for (Expr atom : atoms) {
        sum += atom.hashCode();
      }
      return sum;
    }
  }

  private final Map<Monomial, Long> terms;

  private Polynomial(Map<Monomial, Long> terms) {
    Budget.spend(1 + terms.size());
    this.terms = terms;
  }

  public static Polynomial of(long constant) {
    return term(Monomial.ONE, constant);
  }

  public static Polynomial of(Expr expr) {
    return expr instanceof Apply ? expand(expr, new HashMap<>()) : atom(expr);
  }

  /** {@code expr} as a single atom, whatever it is made of. */
  public static Polynomial atom(Expr expr) {
    return expr instanceof Const constant
        ? of(constant.bits())
        : term(new Monomial(List.of(expr)), 1);
  }

  public static Polynomial term(Monomial monomial, long coefficient) {
    return coefficient == 0 ? ZERO : new Polynomial(Map.of(monomial, coefficient));
  }

  private static Polynomial expand(Expr expr, Map<Expr, Polynomial> known) {
    Polynomial result = known.get(expr);
    if (result == null) {
      try {
        result = expr instanceof Apply apply ? expandOperation(apply, known) : atom(expr);
      } catch (ArithmeticException overflow) {
        result = atom(expr);
      }
      if (!result.isSmall()) {
        result = atom(expr);
      }
      known.put(expr, result);
    }
    return result;
  }

  private static Polynomial expandOperation(Apply apply, Map<Expr, Polynomial> known) {
    return switch (apply.op()) {
      case ADD -> expand(apply.arg(0), known).plus(expand(apply.arg(1), known));
      case SUB -> expand(apply.arg(0), known).minus(expand(apply.arg(1), known));
      case MUL -> expand(apply.arg(0), known).times(expand(apply.arg(1), known));
      case NEG -> expand(apply.arg(0), known).times(-1);
      case SHL ->
          apply.arg(1) instanceof Const count && count.bits() >= 0 && count.bits() < 31
              ? expand(apply.arg(0), known).times(1L << count.bits())
              : atom(apply);
      default -> atom(apply);
    };
  }

  private boolean isSmall() {
    for (Map.Entry<Monomial, Long> term : terms.entrySet()) {
      long coefficient = term.getValue();
      if (coefficient > MAX_COEFFICIENT
          || coefficient < -MAX_COEFFICIENT
          || term.getKey().atoms.size() > 4) {
        return false;
      }
    }
    return terms.size() <= MAX_TERMS;
  }

  /** The coefficient of each monomial; none is zero. */
  public Map<Monomial, Long> terms() {
    return Collections.unmodifiableMap(terms);
  }

  public Polynomial plus(Polynomial other) {
    return plus(other, 1);
  }

  private Polynomial plus(Polynomial other, long factor) {
    if (other.terms.isEmpty() || factor == 0) {
      return this;
    }
    Map<Monomial, Long> sum = new LinkedHashMap<>(terms);
    for (Map.Entry<Monomial, Long> term : other.terms.entrySet()) {
      accumulate(sum, term.getKey(), Math.multiplyExact(term.getValue(), factor));
    }
    return new Polynomial(sum);
  }

  public Polynomial plus(long constant) {
    return plus(of(constant));
  }

  public Polynomial minus(Polynomial other) {
    return plus(other, -1);
  }

  public Polynomial times(long factor) {
    return factor == 1 ? this : ZERO.plus(this, factor);
  }

  public Polynomial times(Polynomial other) {
    Map<Monomial, Long> product = new LinkedHashMap<>();
    for (Map.Entry<Monomial, Long> left : terms.entrySet()) {
      for (Map.Entry<Monomial, Long> right : other.terms.entrySet()) {
        long coefficient = Math.multiplyExact(left.getValue(), right.getValue());
        accumulate(product, left.getKey().times(right.getKey()), coefficient);
      }
    }
    return new Polynomial(product);
  }

  private static void accumulate(Map<Monomial, Long> sum, Monomial monomial, long coefficient) {
    long total = Math.addExact(sum.getOrDefault(monomial, 0L), coefficient);
    if (total == 0) {
      sum.remove(monomial);
    } else {
      sum.put(monomial, total);
    }
  }

  public long constant() {
    return terms.getOrDefault(Monomial.ONE, 0L);
  }

  public boolean isConstant() {
    return terms.size() == (constant() == 0 ? 0 : 1);
  }

  public boolean is(long value) {
    return isConstant() && constant() == value;
  }

  public Set<Expr> atoms() {
    Set<Expr> all = new LinkedHashSet<>();
    for (Monomial monomial : terms.keySet()) {
      all.addAll(monomial.atoms);
    }
    return all;
  }

  public boolean usesAny(Collection<Var> variables) {
    for (Monomial monomial : terms.keySet()) {
      for (Expr atom : monomial.atoms) {
        if (atom.usesAny(variables)) {
          return true;
        }
      }
    }
    return false;
  }

  public boolean uses(Var variable) {
    return usesAny(List.of(variable));
  }

  /** The terms that have all the factors of {@code divisor}, divided by it. */
  public Polynomial quotient(Monomial divisor) {
    Map<Monomial, Long> quotient = new LinkedHashMap<>();
    for (Map.Entry<Monomial, Long> term : terms.entrySet()) {
      Optional<Monomial> rest = term.getKey().over(divisor);
      if (rest.isPresent()) {
        quotient.put(rest.get(), term.getValue());
      }
    }
    return new Polynomial(quotient);
  }

  /** What multiplies {@code atom}. */
  public Polynomial coefficient(Expr atom) {
    return quotient(new Monomial(List.of(atom)));
  }

  /** The terms in which {@code atom} is no factor. */
  public Polynomial without(Expr atom) {
    Map<Monomial, Long> rest = new LinkedHashMap<>();
    for (Map.Entry<Monomial, Long> term : terms.entrySet()) {
      if (!term.getKey().atoms.contains(atom)) {
        rest.put(term.getKey(), term.getValue());
      }
    }
    return new Polynomial(rest);
  }

  /** The change per unit of {@code variable}, if this is linear in it. */
  public Optional<Polynomial> stride(Var variable) {
    Polynomial stride = coefficient(variable);
    boolean linear = !stride.uses(variable) && !without(variable).uses(variable);
    return linear ? Optional.of(stride) : Optional.empty();
  }

  /** The value in {@code type}'s wrapping arithmetic. Atoms are converted to that type first. */
  public Expr toExpr(Prim type) {
    Expr sum = Const.zero(type);
    for (Map.Entry<Monomial, Long> term : terms.entrySet()) {
      long coefficient = term.getValue();
      Expr product = new Const(type, 1);
      for (Expr atom : term.getKey().atoms) {
        product = Exprs.mul(product, Exprs.convert(atom, type));
      }
      sum =
          coefficient < 0
              ? Exprs.sub(sum, Exprs.mul(product, -coefficient))
              : Exprs.add(sum, Exprs.mul(product, coefficient));
    }
    return sum;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Polynomial that && terms.equals(that.terms);
  }

  @Override
  public int hashCode() {
    return terms.hashCode();
  }

  @Override
  public String toString() {
    return toExpr(Prim.INT).toString();
  }
}
