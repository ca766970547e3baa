package dev.loopopt.transform;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Apply;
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
import dev.loopopt.ir.Walk;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Cuts a loop where a quotient of its index changes, so that what the quotient addresses stays in a
 * register.
 *
 * <pre>{@code
 * for (i) if (c[i]) words[i >> 6] |= 1L << i;
 * for (q) { w = words[q]; for (b < 64) if (c[64 * q + b]) w |= 1L << b; words[q] = w; }
 * }</pre>
 *
 * Iterations keep their order. A guard shows that no index is negative.
 */
public final class Blocks extends Cloner {
  private static final int MIN_SIZE = 4;
  private static final int MAX_SIZE = 1 << 16;

  /** A block of this size is too short for a vector loop, so it is unrolled. */
  private static final int SHORT = 8;

  private final Var index;
  private final int size;
  private final Var block = new Var(Prim.INT, "block");
  private final Var offset = new Var(Prim.INT, "offset");

  private Blocks(Var index, int size) {
    this.index = index;
    this.size = size;
    bind(index, Exprs.add(Exprs.mul(block, Const.of(size)), offset));
  }

  /** Whether an innermost loop addresses an element by a quotient of its index. */
  public static boolean applies(Loop loop) {
    return Loops.isFull(loop) && quotient(loop).isPresent();
  }

  public static Body run(Loop source, Scope scope, Entry entry) {
    Loop loop = overDividend(source, scope);
    Loop.Range range = loop.counted();
    if (!Bounds.ensure(Exprs.le(Const.of(0), range.from()), scope, "no index is negative")) {
      throw new Declined(Cause.NOT_COUNTED, "an index that may be negative", loop.line());
    }
    Const size = Const.of((int) divisor(quotient(source).orElseThrow()));
    Expr first = Exprs.of(Op.DIV, Exprs.add(range.from(), size.bits() - 1), size);
    Expr last = Exprs.of(Op.DIV, range.to(), size);
    Expr start = Exprs.mul(first, size);
    Expr end = Exprs.mul(last, size);
    return Ranges.sequence(
        loop,
        List.of(
            new Ranges.Piece(range.from(), Exprs.min(range.to(), start)),
            new Ranges.Piece(
                start,
                end,
                part ->
                    new Blocks(part.index(), (int) size.bits())
                        .nest(part, first, last, scope, entry)),
            new Ranges.Piece(Exprs.max(start, end), range.to())));
  }

  /** The loop with the dividend as its index, if that is the index plus an offset. */
  private static Loop overDividend(Loop loop, Scope scope) {
    Loop.Range range = loop.counted();
    Expr dividend = quotient(loop).orElseThrow().arg(0);
    if (dividend.equals(range.index())) {
      return loop;
    }
    Expr offset = Polynomial.of(dividend).without(range.index()).toExpr(Prim.INT);
    for (Expr part : List.of(offset, range.from(), range.to())) {
      if (!Bounds.ensureWithin(part, Loop.LIMIT / 4, scope)) {
        throw new Declined(Cause.NOT_COUNTED, "an offset that may be large", loop.line());
      }
    }
    Var index = range.index().fresh();
    Cloner shifted =
        new Cloner().bind(range.index(), Exprs.sub(index, offset)).bind(dividend, index);
    return loop.with(
            new Loop.Range(
                index, Exprs.add(range.from(), offset), Exprs.add(range.to(), offset), 1))
        .with(shifted.body(loop.body()));
  }

  /** A part of a subscript that divides the index, plus an invariant, by a block's size. */
  private static Optional<Expr> quotient(Loop loop) {
    Set<Var> local = Walk.defined(loop);
    for (Stmt.Access access : Walk.all(loop, Stmt.Access.class)) {
      for (Expr part : Walk.expressions(List.of(access.index()))) {
        if (MIN_SIZE <= divisor(part) && divisor(part) <= MAX_SIZE) {
          Polynomial dividend = Polynomial.of(part.arg(0));
          if (dividend.coefficient(loop.index()).is(1)
              && !dividend.without(loop.index()).usesAny(local)) {
            return Optional.of(part);
          }
        }
      }
    }
    return Optional.empty();
  }

  /** What an {@code int} quotient divides by, or zero. */
  private static long divisor(Expr value) {
    boolean shifts = value.is(Op.SHR) || value.is(Op.USHR);
    return (shifts || value.is(Op.DIV))
            && value.type() == Prim.INT
            && value.arg(1) instanceof Const by
        ? shifts ? 1L << (by.bits() & 31) : by.bits()
        : 0;
  }

  private Body nest(Loop loop, Expr first, Expr last, Scope scope, Entry entry) {
    Loop.Range blocks = new Loop.Range(block, first, last, 1);
    List<Var> outer = Builder.varsLike(loop.carried());
    List<Var> carried = define(loop.carried());
    Loop inner =
        new Loop(
            Builder.varsLike(carried),
            new Loop.Range(offset, Const.of(0), Const.of(size), 1),
            carried,
            List.copyOf(outer),
            body(loop.body()),
            loop.line());
    Scope at = scope.inside(blocks);
    Body kept = ScalarReplace.run(Unmask.run(Body.of(inner), at, entry), at);
    Body each =
        size > SHORT
            ? kept
            : Loops.each(
                kept,
                at,
                (few, here) -> Objects.requireNonNullElse(FullUnroll.apply(few), Body.of(few)));
    Loop nest = new Loop(Builder.varsLike(outer), blocks, outer, loop.inits(), each, loop.line());
    return Simplify.run(Body.of(nest), Aliasing.DISTINCT);
  }

  @Override
  protected Expr rewrite(Apply source, List<Expr> args) {
    if (divisor(source) == size && source.arg(0).equals(index)) {
      return block;
    }
    if (args.size() == 2 && source.arg(0).equals(index) && source.arg(1) instanceof Const by) {
      long period = source.is(Op.REM) ? by.bits() : source.is(Op.AND) ? by.bits() + 1 : 0;
      if (period > 0 && size % period == 0 && (source.is(Op.REM) || Long.bitCount(period) == 1)) {
        return period == size ? offset : Exprs.of(source.op(), offset, by);
      }
    }
    return super.rewrite(source, args);
  }
}
