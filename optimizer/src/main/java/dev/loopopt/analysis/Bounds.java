package dev.loopopt.analysis;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Bounds {@code int} values over all iterations of the loops around them, by invariants. Loop
 * indices are eliminated from the inside out, so triangular nests are bounded exactly. A bound is
 * valid once {@link #premises} hold; they are computed in {@code long}, and cannot overflow.
 */
public final class Bounds {
  private static final int MAX_STEPS = 600;
  private static final long MAX_COEFFICIENT = 1 << 24;

  private final Facts facts;
  private final List<Expr> premises = new ArrayList<>();
  private int steps;

  public Bounds(Facts facts) {
    this.facts = facts;
  }

  /** Guards that {@code condition} holds wherever {@code scope} is reached, if that can be done. */
  public static boolean ensure(Expr condition, Scope scope, String purpose) {
    // Path conditions make longer guards, so they are tried second where values can be seen.
    Facts facts = scope.facts();
    if (ensureIfSeen(condition, scope.unconditional(), purpose)) {
      return true;
    }
    Scope informed = scope;
    for (Loop.Range range : scope.ranges()) {
      if (!facts.isInvariant(range.from()) || !facts.isInvariant(range.to())) {
        informed = informed.where(Exprs.lt(range.from(), range.to()));
      }
    }
    Bounds full = new Bounds(facts);
    return full.prove(condition, informed) && facts.assume(full.premises(), purpose);
  }

  /** As {@link #ensure}, for a condition that the program itself does not need. */
  public static boolean ensureIfSeen(Expr condition, Scope scope, String purpose) {
    Bounds bounds = new Bounds(scope.facts());
    return bounds.prove(condition, scope)
        && (bounds.premises().equals(Const.TRUE)
            || scope.facts().assumeIfSeen(bounds.premises(), purpose));
  }

  /** Guards that {@code value} stays within {@code limit} of zero, and never wraps on the way. */
  public static boolean ensureWithin(Expr value, int limit, Scope scope) {
    return ensure(Exprs.between(value, -limit, limit), scope, "indices do not wrap")
        && ensureExact(value, scope);
  }

  /** Guards that computing {@code value}, and the operands of a minimum or maximum, never wraps. */
  public static boolean ensureExact(Expr value, Scope scope) {
    if (value.is(Op.MIN) || value.is(Op.MAX)) {
      return ensureExact(value.arg(0), scope) && ensureExact(value.arg(1), scope);
    }
    Bounds bounds = new Bounds(scope.facts());
    return bounds.exact(value, scope) != null
        && scope.facts().assume(bounds.premises(), "indices do not wrap");
  }

  /** An invariant that {@code value} never exceeds, behind a guard; null if there is none. */
  public static @Nullable Polynomial ensureUpper(Polynomial value, Scope scope) {
    Bounds bounds = new Bounds(scope.facts());
    Polynomial most = bounds.upper(value, scope.unconditional());
    return most != null && scope.facts().assume(bounds.premises(), "indices do not wrap")
        ? most
        : null;
  }

  /** What the bounds found so far rely on. */
  public Expr premises() {
    return Exprs.all(premises);
  }

  public @Nullable Polynomial lower(Polynomial value, Scope scope) {
    int mark = premises.size();
    return keep(mark, eliminate(value, scope));
  }

  public @Nullable Polynomial upper(Polynomial value, Scope scope) {
    Polynomial negated = lower(value.times(-1), scope);
    return negated == null ? null : negated.times(-1);
  }

  /** The polynomial of an {@code int}, with the premise that computing it does not wrap. */
  public @Nullable Polynomial exact(Expr value, Scope scope) {
    Polynomial polynomial = Polynomial.of(value);
    if (polynomial.equals(Polynomial.atom(value))) {
      return polynomial;
    }
    int mark = premises.size();
    boolean fits =
        requireNonNegative(polynomial.plus(-(long) Integer.MIN_VALUE), scope)
            && requireNonNegative(polynomial.times(-1).plus(Integer.MAX_VALUE), scope);
    return keep(mark, fits ? polynomial : null);
  }

  /** Adds the premise that {@code value >= 0} throughout the scope, if it can be bounded. */
  public boolean requireNonNegative(Polynomial value, Scope scope) {
    Polynomial least = lower(value, scope);
    Expr condition = least == null ? Const.FALSE : nonNegative(least);
    if (condition.equals(Const.FALSE)) {
      return false;
    }
    premises.add(condition);
    return true;
  }

  /** Whether an invariant polynomial is at least zero; false too if computing it could overflow. */
  public static Expr nonNegative(Polynomial value) {
    Expr variable = value.plus(-value.constant()).toExpr(Prim.LONG);
    return Exprs.and(computable(value), Exprs.le(Const.ofLong(-value.constant()), variable));
  }

  /** Every partial product must fit an {@code int}; then no sum of terms overflows a long. */
  private static Expr computable(Polynomial value) {
    Expr safe = Const.TRUE;
    for (Map.Entry<Polynomial.Monomial, Long> term : value.terms().entrySet()) {
      List<Expr> atoms = term.getKey().atoms();
      if (!atoms.isEmpty() && Math.abs(term.getValue()) > MAX_COEFFICIENT) {
        return Const.FALSE;
      }
      Expr product = Const.ofLong(1);
      for (Expr atom : atoms) {
        Expr factor = Exprs.convert(atom, Prim.LONG);
        boolean alone = atoms.size() == 1 && Math.abs(term.getValue()) == 1;
        if (atom.type() == Prim.LONG && !alone) {
          safe = Exprs.and(safe, fitsInt(factor));
        }
        product = Exprs.mul(product, factor);
        if (!product.equals(factor)) {
          safe = Exprs.and(safe, fitsInt(product));
        }
      }
    }
    return safe;
  }

  private static Expr fitsInt(Expr wide) {
    return Exprs.between(wide, Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  private boolean prove(Expr condition, Scope scope) {
    for (Expr part : Exprs.conjuncts(condition)) {
      if (facts.isInvariant(part)) {
        premises.add(part);
      } else if (!scope.conditions().contains(part) && !proveVariant(part, scope)) {
        return false;
      }
    }
    return true;
  }

  private boolean proveVariant(Expr condition, Scope scope) {
    if (condition.is(Op.NOT) && condition.arg(0).is(Op.AND)) {
      Expr both = condition.arg(0);
      return proveEither(Exprs.not(both.arg(0)), Exprs.not(both.arg(1)), scope);
    }
    if (condition.is(Op.NOT) && isIntComparison(condition.arg(0), Op.EQ)) {
      Expr a = condition.arg(0).arg(0);
      Expr b = condition.arg(0).arg(1);
      return proveEither(Exprs.lt(a, b), Exprs.lt(b, a), scope);
    }
    if (condition.is(Op.OR)) {
      return proveEither(condition.arg(0), condition.arg(1), scope);
    }
    int mark = premises.size();
    Polynomial slack = slack(condition, scope);
    if (slack != null && requireNonNegative(slack, scope)) {
      return true;
    }
    premises.subList(mark, premises.size()).clear();
    return proveByTighterLimit(condition, scope);
  }

  /** Under {@code x < n}, any {@code x} is below an invariant that {@code n} does not exceed. */
  private boolean proveByTighterLimit(Expr condition, Scope scope) {
    if (!isIntComparison(condition, Op.LT) || !facts.isInvariant(condition.arg(1))) {
      return false;
    }
    for (Expr known : scope.conditions()) {
      if ((known.is(Op.LT) || known.is(Op.LE))
          && known.arg(0).equals(condition.arg(0))
          && facts.isInvariant(known.arg(1))) {
        premises.add(Exprs.of(known.is(Op.LT) ? Op.LE : Op.LT, known.arg(1), condition.arg(1)));
        return true;
      }
    }
    return false;
  }

  private boolean proveEither(Expr a, Expr b, Scope scope) {
    Expr either = Exprs.or(premisesOf(b, scope.where(Exprs.not(a))), premisesOf(a, scope));
    premises.add(either);
    return !either.equals(Const.FALSE);
  }

  private Expr premisesOf(Expr condition, Scope scope) {
    int mark = premises.size();
    boolean proved = steps++ < MAX_STEPS && prove(condition, scope);
    List<Expr> added = premises.subList(mark, premises.size());
    Expr all = proved ? Exprs.all(added) : Const.FALSE;
    added.clear();
    return all;
  }

  /** For an ordering of ints, a polynomial that is at least zero exactly when it holds. */
  private @Nullable Polynomial slack(Expr comparison, Scope scope) {
    if (!isIntComparison(comparison, Op.LT) && !isIntComparison(comparison, Op.LE)) {
      return null;
    }
    Polynomial less = exact(comparison.arg(0), scope);
    Polynomial more = exact(comparison.arg(1), scope);
    return less == null || more == null
        ? null
        : more.minus(less).plus(comparison.is(Op.LT) ? -1 : 0);
  }

  private static boolean isIntComparison(Expr condition, Op op) {
    return condition.is(op) && condition.arg(0).type() == Prim.INT;
  }

  private @Nullable Polynomial keep(int mark, @Nullable Polynomial result) {
    if (result == null) {
      premises.subList(mark, premises.size()).clear();
    }
    return result;
  }

  private @Nullable Polynomial eliminate(Polynomial value, Scope scope) {
    Expr atom = deepestAtom(value, scope);
    if (atom == null) {
      return value;
    }
    Polynomial factor = value.coefficient(atom);
    if (steps++ > MAX_STEPS || factor.atoms().contains(atom)) {
      return null;
    }
    boolean rising = looksPositive(factor);
    if (!factor.isConstant() && !requireNonNegative(factor.times(rising ? 1 : -1), scope)) {
      return null;
    }
    Term term = new Term(value.without(atom), factor, rising);
    Polynomial best = byDefinition(term, atom, scope);
    for (int i = 0; i < scope.conditions().size(); i++) {
      best = combine(Op.MAX, best, byCondition(term, atom, scope.conditions().get(i), scope));
    }
    return best;
  }

  /** {@code rest + factor * atom}, which is least where the atom is least if it is rising. */
  private record Term(Polynomial rest, Polynomial factor, boolean rising) {}

  private @Nullable Polynomial at(Term term, @Nullable Polynomial atom, Scope scope) {
    return atom == null ? null : lower(term.rest.plus(term.factor.times(atom)), scope);
  }

  private @Nullable Polynomial between(Term term, long least, long most, Scope scope) {
    return at(term, Polynomial.of(term.rising ? least : most), scope);
  }

  private @Nullable Polynomial byCondition(Term term, Expr atom, Expr condition, Scope scope) {
    if (!(condition.is(Op.LT) || condition.is(Op.LE)) || !condition.usesAny(atom.vars())) {
      return null;
    }
    Polynomial rough = Polynomial.of(condition.arg(1)).minus(Polynomial.of(condition.arg(0)));
    if (!rough.coefficient(atom).is(term.rising ? 1 : -1)
        || !atom.equals(deepestAtom(rough, scope))) {
      return null;
    }
    int mark = premises.size();
    List<Expr> others = new ArrayList<>(scope.conditions());
    others.remove(condition);
    Polynomial slack = slack(condition, scope.unconditional());
    Polynomial limit = slack == null ? null : slack.without(atom).times(term.rising ? -1 : 1);
    return keep(mark, at(term, limit, new Scope(facts, scope.ranges(), others)));
  }

  private @Nullable Polynomial byDefinition(Term term, Expr atom, Scope scope) {
    int depth = scope.depthOf(atom);
    if (depth >= 0) {
      Loop.Range range = scope.ranges().get(depth);
      Expr end = term.rising ? range.from() : range.to();
      return at(term, Polynomial.of(end).plus(term.rising ? 0 : -1), scope);
    }
    if (!(atom instanceof Apply apply) || atom.type() != Prim.INT) {
      return null;
    }
    int mark = premises.size();
    return keep(mark, byOperation(term, apply, scope));
  }

  private @Nullable Polynomial byOperation(Term term, Apply atom, Scope scope) {
    Expr a = atom.arg(0);
    Expr b = atom.arg(atom.args().size() - 1);
    return switch (atom.op()) {
      case MIN, MAX -> {
        Polynomial first = at(term, exact(a, scope), scope);
        Polynomial second = at(term, exact(b, scope), scope);
        boolean needsBoth = atom.is(Op.MIN) == term.rising;
        yield combine(needsBoth ? Op.MIN : Op.MAX, first, second);
      }
      case SELECT -> {
        Scope then = scope.where(a);
        Scope otherwise = scope.where(Exprs.not(a));
        yield combine(
            Op.MIN,
            at(term, exact(atom.arg(1), scope), then),
            at(term, exact(b, scope), otherwise));
      }
      case ABS -> {
        Polynomial inner = exact(a, scope);
        if (inner == null || !requireNonNegative(inner.plus(Integer.MAX_VALUE), scope)) {
          yield null;
        }
        yield term.rising
            ? at(term, Polynomial.ZERO, scope)
            : combine(Op.MIN, at(term, inner, scope), at(term, inner.times(-1), scope));
      }
      case CONVERT -> {
        Prim from = a.type().lane();
        yield from.bits() < 32 ? between(term, from.min(), from.max(), scope) : null;
      }
      case AND -> upTo(term, facts.isInvariant(a) ? a : b, 0, scope);
      case REM -> {
        Polynomial dividend = exact(a, scope);
        yield dividend != null && requireNonNegative(dividend, scope)
            ? upTo(term, b, -1, scope)
            : null;
      }
      case DIV, SHR, USHR -> scaledDown(term, atom, scope);
      case BIT_COUNT, LEADING_ZEROS, TRAILING_ZEROS -> between(term, 0, 32, scope);
      default -> null;
    };
  }

  /** For an atom between zero and {@code limit + offset}, where that is not negative. */
  private @Nullable Polynomial upTo(Term term, Expr limit, int offset, Scope scope) {
    Polynomial most = exact(limit, scope);
    return most != null && requireNonNegative(most.plus(offset), scope)
        ? at(term, term.rising ? Polynomial.ZERO : most.plus(offset), scope)
        : null;
  }

  private @Nullable Polynomial scaledDown(Term term, Apply atom, Scope scope) {
    Expr amount = atom.arg(1);
    boolean divides = atom.is(Op.DIV);
    if (!facts.isInvariant(amount)) {
      return null;
    }
    int mark = premises.size();
    Polynomial whole = exact(atom.arg(0), scope);
    if (whole != null && (!atom.is(Op.USHR) || requireNonNegative(whole, scope))) {
      Polynomial extreme = term.rising ? lower(whole, scope) : upper(whole, scope);
      if (extreme != null) {
        premises.add(computable(extreme));
        premises.add(divides ? Exprs.lt(Const.of(0), amount) : Const.TRUE);
        Expr by = Exprs.convert(divides ? amount : Exprs.and(amount, Const.of(31)), Prim.LONG);
        Expr scaled = Exprs.of(divides ? Op.DIV : Op.SHR, extreme.toExpr(Prim.LONG), by);
        return at(term, Polynomial.atom(scaled), scope);
      }
    }
    premises.subList(mark, premises.size()).clear();
    return atom.is(Op.USHR) && amount instanceof Const count && (count.bits() & 31) != 0
        ? between(term, 0, -1 >>> count.bits(), scope)
        : null;
  }

  /** The minimum of two bounds that are both needed, or the maximum of those that exist. */
  private @Nullable Polynomial combine(Op op, @Nullable Polynomial a, @Nullable Polynomial b) {
    if (a == null || b == null) {
      return op == Op.MIN ? null : a == null ? b : a;
    }
    Polynomial gap = a.minus(b);
    if (gap.isConstant()) {
      return (gap.constant() < 0) == (op == Op.MIN) ? a : b;
    }
    premises.add(Exprs.and(computable(a), computable(b)));
    return Polynomial.atom(Exprs.of(op, a.toExpr(Prim.LONG), b.toExpr(Prim.LONG)));
  }

  private boolean looksPositive(Polynomial factor) {
    Expr value = factor.toExpr(Prim.LONG);
    if (!factor.isConstant() && facts.isInvariant(value) && facts.observed(value).isPresent()) {
      return facts.observed(value).getAsLong() >= 0;
    }
    long sum = 0;
    for (Map.Entry<Polynomial.Monomial, Long> term : factor.terms().entrySet()) {
      sum += term.getKey().atoms().isEmpty() ? 0 : term.getValue();
    }
    return factor.isConstant() ? factor.constant() >= 0 : sum >= 0;
  }

  /** The varying atom to eliminate first: no other atom is computed from it. */
  private @Nullable Expr deepestAtom(Polynomial value, Scope scope) {
    Expr deepest = null;
    long deepestRank = -1;
    for (Expr atom : value.atoms()) {
      if (!facts.isInvariant(atom)) {
        long rank = 0;
        for (Var variable : atom.vars()) {
          if (!facts.isInvariant(variable)) {
            int depth = scope.depthOf(variable);
            rank = Math.max(rank, depth < 0 ? scope.ranges().size() : depth);
          }
        }
        rank = 2 * rank + (atom instanceof Apply ? 1 : 0);
        if (rank > deepestRank) {
          deepest = atom;
          deepestRank = rank;
        }
      }
    }
    return deepest;
  }
}
