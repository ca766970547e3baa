package dev.loopopt.transform;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Dependences;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reference;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Cuts an inner loop into tiles and finishes each for all outer iterations, so that what a tile
 * reads stays in the cache.
 *
 * <pre>
 * for (i) for (j) f(i, j);
 * for (j0 += 32) for (i) for (j = j0; j &lt; j0 + 32; j++) f(i, j);
 * </pre>
 *
 * No dependence between outer iterations may go back in the inner loop.
 */
public final class Tile {
  /** Makes the code of one tile. */
  @FunctionalInterface
  public interface Rewrite {
    /** {@code outer} ends in the inner loop, cut down to {@code tile}, whose index it keeps. */
    Body apply(Loop outer, Loop.Range tile, Scope scope);
  }

  private Tile() {}

  /** The inner loop must be the last statement; only reads of unchanged memory may precede it. */
  public static Body inner(Loop outer, int width, Scope scope, Rewrite rewrite) {
    List<Stmt> statements = new ArrayList<>(outer.body().statements());
    if (!Loops.isPlain(outer)
        || !(statements.get(statements.size() - 1) instanceof Loop inner)
        || !Loops.isPlain(inner)) {
      throw new Declined(Cause.NOT_COUNTED, "the nest is not perfect", outer.line());
    }
    Dependences dependences = new Dependences(outer, scope);
    for (Reference reference : dependences.references()) {
      if (!reference.loops().contains(inner) && dependences.isWritten(reference)) {
        throw new Declined(
            Cause.DEPENDENCE, reference.describe() + " would be repeated", outer.line());
      }
    }
    dependences.require(
        reference -> List.of(Polynomial.atom(inner.index())), Dependences.ANY_DISTANCE);

    Loop.Range range = inner.counted();
    Var start = new Var(Prim.INT, range.index().name() + "0");
    Loop.Range tiles =
        new Loop.Range(
            start, extreme(range.from(), outer, false), extreme(range.to(), outer, true), width);
    Expr end = Exprs.add(start, width);
    Expr from = range.from().equals(tiles.from()) ? start : Ranges.max(range.from(), start);
    statements.set(
        statements.size() - 1, inner.with(range.between(from, Ranges.min(range.to(), end))));
    Body tile =
        rewrite.apply(
            outer.with(new Body(statements, List.of())),
            range.between(start, Ranges.min(tiles.to(), end)),
            scope.inside(tiles));
    Body all = Body.of(new Loop(List.of(), tiles, List.of(), List.of(), tile, inner.line()));
    if (tiles.from().equals(range.from()) && tiles.to().equals(range.to())) {
      return all;
    }
    // Bounds taken at the ends of an empty range mean nothing.
    Expr entered = Exprs.lt(outer.counted().from(), outer.counted().to());
    return Bounds.ensureIfSeen(entered, scope, "inner loops run")
        ? all
        : Body.of(new Stmt.If(List.of(), entered, all, Body.yielding(List.of()), outer.line()));
  }

  /** The least or greatest value that an inner bound takes. */
  private static Expr extreme(Expr bound, Loop outer, boolean greatest) {
    Set<Var> local = Walk.defined(outer);
    if (!bound.usesAny(local)) {
      return bound;
    }
    local.remove(outer.index());
    Polynomial slope = Polynomial.of(bound).stride(outer.index()).orElse(Polynomial.atom(bound));
    if (bound.usesAny(local) || !slope.isConstant()) {
      throw new Declined(Cause.NOT_COUNTED, "an inner bound is not linear", outer.line());
    }
    Loop.Range range = outer.counted();
    Expr at = (slope.constant() > 0) == greatest ? Exprs.add(range.to(), -1) : range.from();
    return Ranges.tidy(Cloner.substitute(bound, outer.index(), at));
  }
}
