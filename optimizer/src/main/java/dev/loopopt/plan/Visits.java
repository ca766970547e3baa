package dev.loopopt.plan;

import dev.loopopt.analysis.Facts;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Arithmetic;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.transform.Cap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * How often a place in a kernel runs. A few points spread over the iteration space stand for all of
 * it, so that triangles, tiles and remainders need no rules of their own.
 */
final class Visits {
  private static final int POINTS = 16;

  /** The values known at one point, and the number of visits that it stands for. */
  private record Point(Map<Var, Long> values, double weight) {}

  /** The first index of a range at one point, and the number of indices. */
  private record Span(long from, long trips) {}

  private final Facts facts;
  private final boolean useObserved;
  private final Expectations expected;
  private final List<Point> points;
  private final Map<Var, Double> meanTrips;

  /** Every move that is tried on a loop asks for these again. */
  private final Map<Loop.Range, Visits> insides = new HashMap<>();

  private Visits(
      Facts facts,
      boolean useObserved,
      Expectations expected,
      List<Point> points,
      Map<Var, Double> meanTrips) {
    this.expected = expected;
    this.facts = facts;
    this.useObserved = useObserved;
    this.points = points;
    this.meanTrips = meanTrips;
  }

  /** The kernel's entry, which runs once. */
  static Visits once(Facts facts, boolean useObserved, Expectations expected) {
    List<Point> points = new ArrayList<>();
    for (int i = 0; i < POINTS; i++) {
      points.add(new Point(Map.of(), 1.0 / POINTS));
    }
    return new Visits(facts, useObserved, expected, points, Map.of());
  }

  double count() {
    double sum = 0;
    for (Point point : points) {
      sum += point.weight;
    }
    return sum;
  }

  /** The mean number of iterations of a loop at this place. */
  double trips(Loop loop) {
    double entries = count();
    return entries == 0 ? 0 : inside(loop).count() / entries;
  }

  /** The mean number of iterations of the enclosing loop with this index. */
  double tripsOf(Var index) {
    return meanTrips.getOrDefault(index, 1.0);
  }

  /** An invariant's value, as seen or as is typical. */
  long value(Expr invariant) {
    Long value = value(invariant, points.get(0));
    return value == null ? expected.size(invariant) : value;
  }

  Visits inside(Loop loop) {
    Loop.Range range = loop.range();
    if (range == null || Cap.isLimit(loop)) {
      return weighted(point -> expected.trips(loop));
    }
    return insides.computeIfAbsent(range, unseen -> insideCounted(loop));
  }

  private Visits insideCounted(Loop loop) {
    Loop.Range range = loop.counted();
    List<Point> inner = new ArrayList<>();
    double iterations = 0;
    for (int i = 0; i < POINTS; i++) {
      Point point = points.get(i);
      if (point.weight == 0) {
        inner.add(point);
        continue;
      }
      Span span = span(loop, point);
      // An odd multiplier visits each of the strata once, in another order at each depth.
      int stratum = (i * (1 + 6 * meanTrips.size()) + 5 * meanTrips.size()) % POINTS;
      long index = span.from + span.trips * (2L * stratum + 1) / (2 * POINTS) * range.step();
      inner.add(
          new Point(with(point.values, range.index(), index), point.weight * (double) span.trips));
      iterations += point.weight * (double) span.trips;
    }
    Map<Var, Double> trips = new HashMap<>(meanTrips);
    trips.put(range.index(), iterations / Math.max(count(), 1e-9));
    return new Visits(facts, useObserved, expected, inner, trips);
  }

  /** The visits of the arm that runs when the branch's condition has this value. */
  Visits arm(Stmt.If branch, boolean holds) {
    return weighted(
        point -> {
          Long known = isGuess(branch.condition()) ? null : value(branch.condition(), point);
          double share = known == null ? expected.bias(branch) : (double) known;
          return holds ? share : 1 - share;
        });
  }

  private Visits weighted(ToDoubleFunction<Point> factor) {
    List<Point> taken = new ArrayList<>();
    for (Point point : points) {
      taken.add(new Point(point.values, point.weight * factor.applyAsDouble(point)));
    }
    return new Visits(facts, useObserved, expected, taken, meanTrips);
  }

  /** Learns how far a loop came, where a later loop goes on from there. */
  Visits after(Stmt statement) {
    if (statement.bodies().isEmpty() || statement.results().isEmpty()) {
      return this;
    }
    List<Point> later = new ArrayList<>();
    for (Point point : points) {
      later.add(after(statement, point));
    }
    return new Visits(facts, useObserved, expected, later, meanTrips);
  }

  private Point after(Stmt statement, Point point) {
    Point end = point;
    List<Expr> yields = List.of();
    if (statement instanceof Loop loop && loop.isCounted()) {
      Span span = span(loop, point);
      long last = span.from + (span.trips - 1) * loop.counted().step();
      end = new Point(with(point.values, loop.index(), last), point.weight);
      yields = span.trips == 0 ? loop.inits() : loop.body().yields();
    } else if (statement instanceof Stmt.If branch) {
      Long holds = value(branch.condition(), point);
      Body arm = holds == null || holds != 0 ? branch.then() : branch.otherwise();
      for (Stmt inner : arm.statements()) {
        end = after(inner, end);
      }
      yields = arm.yields();
    }
    Map<Var, Long> values = point.values;
    for (int i = 0; i < yields.size(); i++) {
      Long value = yields.get(i).type() == Prim.INT ? value(yields.get(i), end) : null;
      values = value == null ? values : with(values, statement.results().get(i), value);
    }
    return new Point(values, point.weight);
  }

  private Span span(Loop loop, Point point) {
    Loop.Range range = loop.counted();
    Long from = value(range.from(), point);
    Long to = value(range.to(), point);
    if (from == null || to == null) {
      return new Span(0, Math.round(expected.trips(loop)));
    }
    return new Span(from, trips(from, to, range));
  }

  /** The iterations of a range whose bounds have these values. */
  static long trips(long from, long to, Loop.Range range) {
    return Math.max(0, (to - from + range.step() - 1) / range.step());
  }

  private static Map<Var, Long> with(Map<Var, Long> values, Var variable, long value) {
    Map<Var, Long> more = new HashMap<>(values);
    more.put(variable, value);
    return more;
  }

  private boolean isGuess(Expr value) {
    return !(value instanceof Const)
        && facts.isInvariant(value)
        && (!useObserved || facts.observed(value).isEmpty());
  }

  /** This place with other values for some invariants. Lower bounds that were not seen are zero. */
  Visits supposing(Map<Var, Expr> values, Set<Var> lowerBounds) {
    Map<Var, Long> supposed = new HashMap<>();
    for (Var bound : lowerBounds) {
      if (isGuess(bound)) {
        supposed.put(bound, 0L);
      }
    }
    values.forEach((variable, value) -> supposed.put(variable, value(value)));
    List<Point> all = new ArrayList<>();
    points.forEach(point -> all.add(new Point(supposed, point.weight)));
    return new Visits(facts, useObserved, expected, all, meanTrips);
  }

  private @Nullable Long value(Expr expr, Point point) {
    if (!(expr.type() instanceof Prim type)) {
      return null;
    }
    if (expr.is(Op.ADDRESS)) {
      return 0L;
    }
    boolean isInvariant = facts.isInvariant(expr);
    if (isInvariant && !isGuess(expr) && !expr.usesAny(point.values.keySet())) {
      return facts.observed(expr).orElse(expected.size(expr));
    }
    if (expr instanceof Var variable && point.values.containsKey(variable)) {
      return point.values.get(variable);
    }
    if (!(expr instanceof Apply apply)
        || !apply.op().isLanewise()
        || apply.op().form() == Op.Form.LIBRARY) {
      return isInvariant && type.isInteger() ? expected.size(expr) : null;
    }
    long[] args = new long[expr.args().size()];
    for (int i = 0; i < args.length; i++) {
      Long arg = value(expr.arg(i), point);
      if (arg == null) {
        return null;
      }
      args[i] = arg;
    }
    return Arithmetic.apply(apply.op(), type, expr.arg(args.length - 1).type().lane(), args);
  }
}
