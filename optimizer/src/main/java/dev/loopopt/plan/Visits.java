package dev.loopopt.plan;

import dev.loopopt.analysis.Facts;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Arithmetic;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How often a place in a kernel runs. A few points spread over the iteration space stand for all of
 * it, so that triangles, tiles and remainders need no rules of their own.
 */
final class Visits {
  private static final int POINTS = 16;

  /** Stands for every size that was not seen. */
  private static final int TYPICAL_SIZE = 256;

  private static final int TYPICAL_UNCOUNTED_TRIPS = 16;

  /** The values of the enclosing indices, and the number of visits that they stand for. */
  private record Point(Map<Var, Long> indices, double weight) {}

  private final Facts facts;
  private final boolean useObserved;
  private final List<Point> points;
  private final Map<Var, Double> meanTrips;

  private Visits(Facts facts, boolean useObserved, List<Point> points, Map<Var, Double> meanTrips) {
    this.facts = facts;
    this.useObserved = useObserved;
    this.points = points;
    this.meanTrips = meanTrips;
  }

  /** The kernel's entry, which runs once. */
  static Visits once(Facts facts, boolean useObserved) {
    List<Point> points = new ArrayList<>();
    for (int i = 0; i < POINTS; i++) {
      points.add(new Point(Map.of(), 1.0 / POINTS));
    }
    return new Visits(facts, useObserved, points, Map.of());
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

  Visits inside(Loop loop) {
    Loop.Range range = loop.range();
    List<Point> inner = new ArrayList<>();
    double iterations = 0;
    for (int i = 0; i < POINTS; i++) {
      Point point = points.get(i);
      if (range == null) {
        inner.add(new Point(point.indices, point.weight * TYPICAL_UNCOUNTED_TRIPS));
        continue;
      }
      boolean guessed = isGuess(range.from()) && facts.isInvariant(range.to());
      long from = guessed ? 0 : value(range.from(), point);
      long span = (guessed ? TYPICAL_SIZE : value(range.to(), point)) - from;
      long trips = Math.max(0, (span + range.step() - 1) / range.step());
      // An odd multiplier visits each of the strata once, in another order at each depth.
      int stratum = (i * (1 + 6 * point.indices.size()) + 5 * point.indices.size()) % POINTS;
      Map<Var, Long> indices = new HashMap<>(point.indices);
      indices.put(range.index(), from + trips * (2L * stratum + 1) / (2 * POINTS) * range.step());
      inner.add(new Point(indices, point.weight * (double) trips));
      iterations += point.weight * (double) trips;
    }
    Map<Var, Double> trips = new HashMap<>(meanTrips);
    if (range != null) {
      trips.put(range.index(), iterations / Math.max(count(), 1e-9));
    }
    return new Visits(facts, useObserved, inner, trips);
  }

  /** An invariant's value, as seen or as is typical. */
  long value(Expr invariant) {
    return value(invariant, points.get(0));
  }

  private boolean isGuess(Expr value) {
    return !(value instanceof Const)
        && facts.isInvariant(value)
        && (!useObserved || facts.observed(value).isEmpty());
  }

  private long value(Expr expr, Point point) {
    if (facts.isInvariant(expr) && !isGuess(expr)) {
      return facts.observed(expr).orElse(TYPICAL_SIZE);
    }
    if (expr instanceof Var variable) {
      return point.indices.getOrDefault(variable, facts.isInvariant(expr) ? TYPICAL_SIZE : 0L);
    }
    if (!(expr instanceof Apply apply)
        || !apply.op().isLanewise()
        || !(expr.arg(0).type() instanceof Prim)
        || apply.op().form() == Op.Form.LIBRARY) {
      return TYPICAL_SIZE;
    }
    long[] args = new long[expr.args().size()];
    for (int i = 0; i < args.length; i++) {
      args[i] = value(expr.arg(i), point);
    }
    return Arithmetic.apply(
        apply.op(), expr.type().lane(), expr.arg(args.length - 1).type().lane(), args);
  }
}
