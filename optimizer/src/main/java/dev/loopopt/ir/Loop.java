package dev.loopopt.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The one loop node. The carried variables start at {@code inits}, and take the body's yields after
 * each iteration. The loop ends at a {@link Stmt.Break}, or when its range is used up, in which
 * case the results are the carried values. All four lists have the same types.
 *
 * @param range present once the loop is known to be counted
 */
public record Loop(
    List<Var> results,
    @Nullable Range range,
    List<Var> carried,
    List<Expr> inits,
    Body body,
    int line)
    implements Stmt {
  /** Ranges lie within this distance of zero, and arrays in machine code are no longer. */
  public static final int LIMIT = 1 << 30;

  /**
   * An {@code int} index that takes {@code from, from + step, ...} while below {@code to}. The
   * bounds are evaluated once, the step is positive, and the index never wraps.
   */
  public record Range(Var index, Expr from, Expr to, int step) {
    public Range between(Expr otherFrom, Expr otherTo) {
      return new Range(index, otherFrom, otherTo, step);
    }
  }

  public Loop {
    results = List.copyOf(results);
    carried = List.copyOf(carried);
    inits = List.copyOf(inits);
  }

  public boolean isCounted() {
    return range != null;
  }

  /** The range of a loop that is known to be counted. */
  public Range counted() {
    return Objects.requireNonNull(range, "the loop is not counted");
  }

  public Var index() {
    return counted().index();
  }

  /** The variables that the loop defines for its body: the index, if any, then the carried ones. */
  public List<Var> variables() {
    List<Var> all = new ArrayList<>(carried);
    if (range != null) {
      all.add(0, range.index());
    }
    return all;
  }

  public boolean hasBreak() {
    for (Stmt statement : body.statements()) {
      if (statement instanceof Stmt.Break) {
        return true;
      }
    }
    return false;
  }

  public Loop with(Body other) {
    return new Loop(results, range, carried, inits, other, line);
  }

  public Loop with(Range other) {
    return new Loop(results, other, carried, inits, body, line);
  }

  public Loop startingAt(List<Expr> others) {
    return new Loop(results, range, carried, others, body, line);
  }

  @Override
  public List<Expr> operands() {
    List<Expr> all = new ArrayList<>(inits);
    if (range != null) {
      all.add(range.from());
      all.add(range.to());
    }
    return all;
  }

  @Override
  public List<Body> bodies() {
    return List.of(body);
  }
}
