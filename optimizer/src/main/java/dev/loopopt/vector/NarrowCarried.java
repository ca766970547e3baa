package dev.loopopt.vector;

import dev.loopopt.analysis.Intervals;
import dev.loopopt.analysis.Reductions;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives carried values that the body reads the narrow type that all their updates fit, so that a
 * previous byte or a flag does not force wide lanes. The initial value may be anything, so the
 * first iteration is peeled.
 */
final class NarrowCarried {
  private static final List<Prim> TYPES = List.of(Prim.BYTE, Prim.UBYTE, Prim.SHORT, Prim.CHAR);

  private final Loop loop;
  private final Builder first = new Builder();
  private final List<Prim> wide = new ArrayList<>();
  private final @Nullable Loop narrow;

  NarrowCarried(Loop loop) {
    this.loop = loop;
    List<Prim> types = types(loop);
    this.narrow = types == null ? null : peel(types);
  }

  /** The loop that remains: the original one if nothing was narrowed. */
  Loop rest() {
    return narrow == null ? loop : narrow;
  }

  /** Code for the original loop, given code for the {@link #rest}. */
  Body around(Body rest) {
    if (narrow == null) {
      return rest;
    }
    Body entered = first.build(converted(first.addAll(rest), wide));
    Expr runs = Exprs.lt(loop.counted().from(), loop.counted().to());
    Builder out = new Builder();
    return out.build(out.branch(runs, entered, Body.yielding(loop.inits())));
  }

  private Loop peel(List<Prim> types) {
    Loop.Range range = loop.counted();
    Cloner peeled =
        new Cloner().bind(range.index(), range.from()).bind(loop.carried(), loop.inits());
    List<Expr> inits = converted(peeled.inline(loop.body(), first), types);
    List<Var> carried = Builder.varsLike(inits);
    for (Var variable : loop.carried()) {
      wide.add(variable.type().lane());
    }
    Builder body = new Builder();
    List<Expr> next =
        new Cloner().bind(loop.carried(), converted(carried, wide)).inline(loop.body(), body);
    return new Loop(
        Builder.varsLike(inits),
        range.between(Exprs.add(range.from(), 1), range.to()),
        carried,
        inits,
        body.build(converted(next, types)),
        loop.line());
  }

  /** The new type of each carried value, or null if none changes or it would not help. */
  private static @Nullable List<Prim> types(Loop loop) {
    if (loop.hasBreak() || Walk.has(loop.body(), Loop.class)) {
      return null;
    }
    for (Stmt.Access access : Walk.all(loop.body(), Stmt.Access.class)) {
      if (!(access.type() instanceof Prim element) || element.bits() >= Integer.SIZE) {
        return null;
      }
    }
    Intervals intervals = new Intervals();
    List<Prim> types = new ArrayList<>();
    boolean narrower = false;
    for (Var carried : loop.carried()) {
      if (!(carried.type() instanceof Prim own)) {
        return null;
      }
      Prim type = own;
      Expr next = Reductions.next(loop, carried);
      if (own == Prim.INT && !next.is(Op.REM) && Reductions.isObserved(loop, List.of(carried))) {
        for (Prim candidate : TYPES) {
          type = type == own && intervals.of(next).fits(candidate) ? candidate : type;
        }
      }
      types.add(type);
      narrower |= type != own;
    }
    return narrower ? types : null;
  }

  private static List<Expr> converted(List<? extends Expr> values, List<Prim> types) {
    List<Expr> result = new ArrayList<>();
    for (Expr value : values) {
      result.add(Exprs.convert(value, types.get(result.size())));
    }
    return result;
  }
}
