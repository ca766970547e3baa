package dev.loopopt.transform;

import static dev.loopopt.ir.Exprs.add;
import static dev.loopopt.ir.Exprs.convert;
import static dev.loopopt.ir.Exprs.mul;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Computes a loop's polynomial sums and counters without running it. {@link Simplify} then removes
 * the loop if nothing else needs it.
 *
 * <pre>
 * for (i = 0; i < n; i++) s += i;
 * s += (int) ((long) n * (n - 1) / 2);
 * </pre>
 *
 * A polynomial in the number of iterations is the sum of its forward differences times binomial
 * coefficients. That needs only addition and multiplication, so it wraps exactly as the loop does.
 */
public final class ClosedForm {
  private static final int MAX_DEGREE = 4;
  private static final int NOT_POLYNOMIAL = MAX_DEGREE + 1;

  /** Multiplying by this divides a multiple of three by three, modulo 2^64. */
  private static final long THIRD = 0xAAAAAAAAAAAAAAABL;

  private final Loop loop;
  private final Scope scope;
  private final Set<Var> variant;
  private final Map<Expr, Integer> degrees = new HashMap<>();

  private ClosedForm(Loop loop, Scope scope) {
    this.loop = loop;
    this.scope = scope.inside(loop);
    this.variant = Walk.defined(loop);
  }

  /** Null unless the loop runs its whole range in steps of one, and some result has such a form. */
  public static @Nullable Body apply(Loop loop, Scope scope) {
    if (!Loops.isFull(loop)) {
      return null;
    }
    ClosedForm forms = new ClosedForm(loop, scope);
    List<Expr> results = new ArrayList<>();
    for (int slot = 0; slot < loop.results().size(); slot++) {
      results.add(forms.result(slot));
    }
    return results.equals(loop.results()) ? null : new Body(List.of(loop), results);
  }

  private Expr result(int slot) {
    Loop.Range range = loop.counted();
    Var variable = loop.carried().get(slot);
    if (WrapAround.followsIndex(loop, slot)) {
      Expr next = loop.body().yields().get(slot);
      Expr last = Cloner.substitute(next, range.index(), add(range.to(), -1));
      Expr ran = Exprs.lt(range.from(), range.to());
      return Bodies.choose(variable.type(), ran, last, loop.inits().get(slot));
    }
    int degree = degree(variable);
    if (degree > MAX_DEGREE) {
      return loop.results().get(slot);
    }
    Prim type = variable.type().lane();
    List<Expr> differences = firstValues(slot, degree + 1);
    Expr trips = convert(Ranges.trips(range), Prim.LONG);
    Expr sum = Const.zero(type);
    for (int order = 0; order <= degree; order++) {
      Expr difference = Polynomial.of(differences.get(0)).toExpr(type);
      sum = add(sum, mul(difference, convert(binomial(trips, order), type)));
      for (int i = 0; i < degree - order; i++) {
        differences.set(i, Exprs.sub(differences.get(i + 1), differences.get(i)));
      }
    }
    return sum;
  }

  /** The variable before each of the first iterations. Those past the end get a factor of zero. */
  private List<Expr> firstValues(int slot, int count) {
    List<Expr> found = new ArrayList<>();
    List<Expr> values = loop.inits();
    List<Expr> steps = new ArrayList<>();
    for (Expr next : loop.body().yields()) {
      // Terms that cancel may name variables that exist only inside the loop.
      steps.add(isWide(next) ? Polynomial.of(next).toExpr(next.type().lane()) : next);
    }
    for (int i = 0; i < count; i++) {
      found.add(values.get(slot));
      Cloner iteration = new Cloner().bind(loop.index(), add(loop.counted().from(), i));
      values = iteration.bind(loop.carried(), values).exprs(steps);
    }
    return found;
  }

  /** {@code n} choose {@code k} modulo 2^64, for {@code n} from zero to 2^31. */
  private static Expr binomial(Expr n, int k) {
    return switch (k) {
      case 0 -> Const.ofLong(1);
      case 1 -> n;
      case 2 -> half(mul(n, add(n, -1)));
      case 3 -> mul(mul(binomial(n, 2), add(n, -2)), THIRD);
      default -> {
        // Six times the result is the product of these two, and one of them is even.
        Expr a = binomial(n, 2);
        Expr b = binomial(add(n, -2), 2);
        Expr even = Exprs.eq(Exprs.and(a, Const.ofLong(1)), Const.ofLong(0));
        yield mul(Exprs.select(even, mul(half(a), b), mul(a, half(b))), THIRD);
      }
    };
  }

  private static Expr half(Expr value) {
    return Exprs.of(Op.SHR, value, Const.ofLong(1));
  }

  private static boolean isWide(Expr value) {
    return value.type() == Prim.INT || value.type() == Prim.LONG;
  }

  /** The degree of a value in the number of iterations done, in its own wrapping arithmetic. */
  private int degree(Expr value) {
    if (!value.usesAny(variant)) {
      return 0;
    }
    Integer known = degrees.putIfAbsent(value, NOT_POLYNOMIAL);
    if (known != null || !isWide(value)) {
      return known == null ? NOT_POLYNOMIAL : known;
    }
    int degree = value instanceof Apply apply ? ofOperation(apply) : ofVariable(value);
    degrees.put(value, Math.min(degree, NOT_POLYNOMIAL));
    return degree;
  }

  private int ofVariable(Expr variable) {
    int slot = loop.carried().indexOf(variable);
    if (slot < 0) {
      return variable.equals(loop.index()) ? 1 : NOT_POLYNOMIAL;
    }
    Polynomial step =
        Polynomial.of(loop.body().yields().get(slot)).minus(Polynomial.atom(variable));
    return 1 + degree(step.toExpr(variable.type().lane()));
  }

  private int ofOperation(Apply apply) {
    Expr a = apply.arg(0);
    return switch (apply.op()) {
      case ADD, SUB -> Math.max(degree(a), degree(apply.arg(1)));
      case MUL -> degree(a) + degree(apply.arg(1));
      case NEG -> degree(a);
      case SHL -> apply.arg(1).usesAny(variant) ? NOT_POLYNOMIAL : degree(a);
      case SELECT ->
          a.usesAny(variant)
              ? NOT_POLYNOMIAL
              : Math.max(degree(apply.arg(1)), degree(apply.arg(2)));
      case CONVERT ->
          degree(a) <= MAX_DEGREE && (apply.type() == Prim.INT || neverWraps(a))
              ? degree(a)
              : NOT_POLYNOMIAL;
      default -> NOT_POLYNOMIAL;
    };
  }

  private boolean neverWraps(Expr narrow) {
    Bounds bounds = new Bounds(scope.facts());
    Polynomial exact = bounds.exact(narrow, scope);
    return exact != null
        && !exact.without(loop.index()).usesAny(variant)
        && !exact.coefficient(loop.index()).usesAny(variant)
        && scope.facts().assume(bounds.premises(), "the summed values do not wrap");
  }
}
