package dev.loopopt.transform;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Splits the range of a counted loop of step one: remainders, peels, interiors, tiles and chunks
 * all come from here. Every split keeps the order of iterations, carried values and early exits.
 */
public final class Ranges {
  private Ranges() {}

  /** The number of iterations of a range of step one. */
  public static Expr trips(Loop.Range range) {
    return Exprs.max(tidy(Exprs.sub(range.to(), range.from())), Const.of(0));
  }

  /** The end of the last whole group of {@code size} iterations. */
  public static Expr wholeGroupsEnd(Loop.Range range, int size) {
    Expr trips = trips(range);
    Expr whole =
        Integer.bitCount(size) == 1
            ? Exprs.and(trips, Const.of(-size))
            : Exprs.sub(trips, Exprs.of(Op.REM, trips, Const.of(size)));
    return Exprs.add(range.from(), whole);
  }

  /** A fresh copy of the loop over other indices. */
  public static Loop part(Loop loop, Expr from, Expr to, List<Expr> inits) {
    Loop copy = new Cloner().copy(loop);
    return copy.with(copy.counted().between(from, to)).startingAt(inits);
  }

  /**
   * Runs the loop as consecutive pieces, and yields its results.
   *
   * @param pieces bounds that cover the loop's range, in order and without overlap
   */
  public static Body sequence(Loop loop, List<Piece> pieces) {
    boolean exits = loop.hasBreak();
    Loop source = exits ? reportingExit(loop) : loop;
    Builder out = new Builder();
    List<Expr> values = source.inits();
    for (Piece piece : pieces) {
      Body body = piece.rewrite.apply(part(source, piece.from, piece.to, values));
      values = out.branch(exits ? last(values) : Const.FALSE, Body.yielding(values), body);
    }
    return out.build(values.subList(0, loop.results().size()));
  }

  /** Some indices of a loop, and what to make of the loop over them. */
  public record Piece(Expr from, Expr to, Function<Loop, Body> rewrite) {
    public Piece(Expr from, Expr to) {
      this(from, to, Body::of);
    }
  }

  /**
   * The iteration {@code at}, if the range has it, between the others as {@code rewrite} makes
   * them.
   */
  static Body around(Loop loop, Expr at, Function<Loop, Body> rewrite) {
    Loop.Range range = loop.counted();
    Expr next = Exprs.add(at, 1);
    return sequence(
        loop,
        List.of(
            new Piece(range.from(), min(range.to(), at), rewrite),
            new Piece(max(range.from(), at), min(range.to(), next)),
            new Piece(max(range.from(), next), range.to(), rewrite)));
  }

  /**
   * Runs the loop in tiles of at most {@code size} iterations, each as {@code rewrite} makes it.
   */
  public static Body tile(Loop loop, int size, Function<Loop, Body> rewrite) {
    Loop.Range range = loop.counted();
    return steps(loop, size, start -> min(range.to(), Exprs.add(start, size)), rewrite);
  }

  /**
   * Runs groups of exactly {@code size} iterations, each as {@code group} makes it, then what
   * {@code remainder} makes of the rest.
   */
  public static Body groups(
      Loop loop, int size, Function<Loop, Body> group, Function<Loop, Body> remainder) {
    Loop.Range range = loop.counted();
    // A group starts only where it fits, which bounds its indices for later analyses.
    Expr lastStart = tidy(Exprs.add(range.to(), 1L - size));
    Function<Loop, Body> whole = part -> steps(part, size, start -> Exprs.add(start, size), group);
    return sequence(
        loop,
        List.of(
            new Piece(range.from(), lastStart, whole),
            new Piece(max(range.from(), wholeGroupsEnd(range, size)), range.to(), remainder)));
  }

  private static Body steps(
      Loop loop, int size, Function<Expr, Expr> end, Function<Loop, Body> rewrite) {
    Loop source = loop.hasBreak() ? reportingExit(loop) : loop;
    Var start = new Var(Prim.INT, loop.index().name() + "0");
    List<Var> carried = Builder.varsLike(source.carried());
    Builder body = new Builder();
    List<Expr> next =
        body.addAll(rewrite.apply(part(source, start, end.apply(start), List.copyOf(carried))));
    if (loop.hasBreak()) {
      body.add(new Stmt.Break(last(next), next, loop.line()));
    }
    Loop.Range range = new Loop.Range(start, loop.counted().from(), loop.counted().to(), size);
    List<Var> results = Builder.varsLike(carried);
    Loop outer = new Loop(results, range, carried, source.inits(), body.build(next), loop.line());
    return new Body(List.of(outer), List.copyOf(results.subList(0, loop.results().size())));
  }

  /** The loop with one more result: whether a {@link Stmt.Break} ended it. */
  public static Loop reportingExit(Loop loop) {
    Builder body = new Builder();
    for (Stmt statement : loop.body().statements()) {
      body.add(
          statement instanceof Stmt.Break exit
              ? new Stmt.Break(exit.condition(), plus(exit.values(), Const.TRUE), exit.line())
              : statement);
    }
    return new Loop(
        plus(loop.results(), new Var(Prim.BOOL, "left")),
        loop.range(),
        plus(loop.carried(), new Var(Prim.BOOL, "left")),
        plus(loop.inits(), Const.FALSE),
        body.build(plus(loop.body().yields(), Const.FALSE)),
        loop.line());
  }

  /**
   * The lesser of two bounds, without operands that cannot be the least. Neither they nor the
   * operands of minima among them may wrap; a kernel's guards show that for its ranges.
   */
  public static Expr min(Expr a, Expr b) {
    return extreme(Op.MIN, a, b);
  }

  public static Expr max(Expr a, Expr b) {
    return extreme(Op.MAX, a, b);
  }

  /** The same {@code int} with its terms collected. */
  public static Expr tidy(Expr value) {
    return Polynomial.of(value).toExpr(Prim.INT);
  }

  private static Expr extreme(Op op, Expr a, Expr b) {
    List<Expr> operands = new ArrayList<>();
    addOperands(op, a, operands);
    addOperands(op, b, operands);
    Expr result = operands.get(0);
    for (Expr operand : operands) {
      result = Exprs.of(op, result, operand);
    }
    return result;
  }

  private static void addOperands(Op op, Expr value, List<Expr> operands) {
    if (value.is(op)) {
      addOperands(op, value.arg(0), operands);
      addOperands(op, value.arg(1), operands);
      return;
    }
    for (int i = 0; i < operands.size(); i++) {
      Polynomial gap = Polynomial.of(value).minus(Polynomial.of(operands.get(i)));
      if (gap.isConstant()) {
        operands.set(i, (gap.constant() < 0) == (op == Op.MIN) ? value : operands.get(i));
        return;
      }
    }
    operands.add(value);
  }

  private static Expr last(List<Expr> values) {
    return values.get(values.size() - 1);
  }

  /** The list with one more element. */
  static <T> List<T> plus(List<? extends T> values, T extra) {
    List<T> all = new ArrayList<>(values);
    all.add(extra);
    return all;
  }
}
