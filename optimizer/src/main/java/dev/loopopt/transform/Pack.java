package dev.loopopt.transform;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Dependences;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reference;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Copies what a tile reads again and again into a scratch array, in the order of reading and with
 * the tile's own index contiguous. A column of a matrix is thereby transposed.
 *
 * <pre>
 * for (i) for (j in tile) for (k) ... b[j][k] ...
 * for (k) for (j in tile) p[k * W + j - j0] = b[j][k]; for (i) for (j in tile) for (k) ... p[k * W + j - j0] ...
 * </pre>
 *
 * The loop must not write the elements, and a guard covers all that are copied.
 */
public final class Pack {
  /** The form of the copy. */
  public enum Layout {
    /** One array, as machine code needs it. */
    FLAT,
    /** An array for each position, all with one index, as HotSpot's vectorizer needs it. */
    ROWS
  }

  private final Layout layout;
  private final Loop.Range tile;
  private final int width;
  private final Scope scope;
  private final Entry entry;
  private final Set<Var> local;
  private final Builder copies = new Builder();

  private Pack(Loop loop, Loop.Range tile, int width, Layout layout, Scope scope, Entry entry) {
    this.layout = layout;
    this.tile = tile;
    this.width = width;
    this.scope = scope;
    this.entry = entry;
    this.local = Walk.defined(loop);
  }

  /**
   * Packs the loads that walk along {@code tile} and that some loop repeats.
   *
   * @param loop the tile's own loop, or one around it
   * @param width the most indices that a tile has
   */
  public static Body run(
      Loop loop, Loop.Range tile, int width, Layout layout, Scope scope, Entry entry) {
    Pack pass = new Pack(loop, tile, width, layout, scope, entry);
    Dependences dependences = new Dependences(loop, scope);
    Map<Var, Stmt.Load> packed = new HashMap<>();
    for (Reference reference : dependences.references()) {
      if (reference.access() instanceof Stmt.Load load
          && isWorthwhile(reference, loop, tile.index())
          && !dependences.isWritten(reference)) {
        pass.pack(reference, load, packed);
      }
    }
    Builder out = pass.copies;
    Cloner reading =
        new Cloner() {
          @Override
          public void statement(Stmt source, Builder copy) {
            boolean isLoad = source instanceof Stmt.Load;
            super.statement(
                isLoad && packed.containsKey(source.results().get(0))
                    ? packed.get(source.results().get(0))
                    : source,
                copy);
          }
        };
    return out.build(reading.inline(Body.of(loop), out));
  }

  /** Whether a load inside {@code loop} repeats, and is scattered along or across {@code lane}. */
  public static boolean isWorthwhile(Reference reference, Loop loop, Var lane) {
    boolean inLaneLoop = loop.index().equals(lane);
    if (reference.writes()
        || !reference.uses(lane)
        || (!inLaneLoop && reference.uses(loop.index()))) {
      return false;
    }
    boolean repeats = !inLaneLoop;
    boolean walks = false;
    for (Loop inner : reference.loops()) {
      if (!inner.isCounted()) {
        return false;
      }
      repeats |= !reference.uses(inner.index());
      walks |= reference.uses(inner.index()) && !inner.index().equals(lane);
    }
    boolean overlaps = reference.isContiguousIn(lane) && (inLaneLoop || slides(reference, lane));
    return repeats && walks && !overlaps;
  }

  /** A window that slides along the lanes, as a filter's does, would be copied many times over. */
  private static boolean slides(Reference reference, Var lane) {
    for (Loop inner : reference.loops()) {
      if (!inner.index().equals(lane) && reference.isContiguousIn(inner.index())) {
        return true;
      }
    }
    return false;
  }

  private void pack(Reference reference, Stmt.Load load, Map<Var, Stmt.Load> packed) {
    List<Loop.Range> walked = new ArrayList<>();
    Scope at = scope;
    Polynomial size = Polynomial.of(1);
    Expr position = Const.of(0);
    for (Loop inner : reference.loops()) {
      if (reference.uses(inner.index()) && !inner.index().equals(tile.index())) {
        Loop.Range range = hull(inner.counted(), reference.scope());
        Polynomial span = Polynomial.of(range.to()).minus(Polynomial.of(range.from()));
        Polynomial most = Bounds.ensureUpper(span, scope);
        if (most == null || !entry.assume(Bounds.nonNegative(most), "inner loops run")) {
          return;
        }
        size = size.times(most);
        Expr offset = Exprs.sub(range.index(), range.from());
        position = Exprs.add(Exprs.mul(position, most.toExpr(Prim.INT)), offset);
        walked.add(range);
        at = at.inside(range);
      }
    }
    at = at.inside(tile);
    if (!entry.ensureInBounds(load.array(), load.index(), at)) {
      return;
    }
    Prim element = load.type().lane();
    Expr column = Exprs.sub(tile.index(), tile.from());
    Expr buffer =
        layout == Layout.FLAT
            ? entry.scratch(element, size.times(width))
            : Exprs.row(entry.scratchRows(element, size, rowWidth()), Ranges.tidy(position));
    Expr index =
        Ranges.tidy(layout == Layout.FLAT ? Exprs.add(Exprs.mul(position, width), column) : column);
    Body copy = copyTile(reference, buffer, index);
    for (int depth = walked.size() - 1; depth >= 0; depth--) {
      copy =
          Body.of(new Loop(List.of(), walked.get(depth), List.of(), List.of(), copy, load.line()));
    }
    new Cloner().inline(copy, copies);
    packed.put(
        load.result(), new Stmt.Load(load.result(), buffer, index, load.when(), load.line()));
  }

  /** No wider than all tiles together, so that a small nest makes small rows. */
  private Expr rowWidth() {
    Loop.Range tiles = scope.ranges().get(scope.depthOf(tile.from()));
    Polynomial span =
        Bounds.ensureUpper(Polynomial.of(tiles.to()).minus(Polynomial.of(tiles.from())), scope);
    Expr most =
        span == null ? Const.ofLong(width) : Exprs.min(span.toExpr(Prim.LONG), Const.ofLong(width));
    return Exprs.convert(Exprs.max(most, Const.ofLong(1)), Prim.INT);
  }

  private Body copyTile(Reference reference, Expr buffer, Expr index) {
    Stmt.Access source = reference.access();
    Builder out = new Builder();
    if (reference.isContiguousIn(tile.index())
        && reference.index().coefficient(tile.index()).is(1)) {
      Cloner first = new Cloner().bind(tile.index(), tile.from());
      Expr length = Exprs.sub(tile.to(), tile.from());
      out.add(
          Helpers.arraycopy(
              source.array(), first.expr(source.index()), buffer, first.expr(index), length));
      return out.build();
    }
    out.store(buffer, index, out.load(source.array(), source.index()));
    return Body.of(new Loop(List.of(), tile, List.of(), List.of(), out.build(), source.line()));
  }

  /** A range that is the same throughout the loop and covers the given one. */
  private Loop.Range hull(Loop.Range range, Scope where) {
    Expr from = range.from();
    Expr to = range.to();
    return range.between(
        from.usesAny(local) ? bound(Polynomial.of(from), where, -1) : from,
        to.usesAny(local) ? bound(Polynomial.of(to), where, 1) : to);
  }

  private Expr bound(Polynomial value, Scope where, int direction) {
    Polynomial extreme = Bounds.ensureUpper(value.times(direction), where);
    Expr bound = extreme == null ? null : extreme.times(direction).toExpr(Prim.INT);
    if (bound == null || !Bounds.ensureWithin(bound, Loop.LIMIT / 4, scope)) {
      throw new Declined(Cause.NOT_COUNTED, "an inner bound cannot be foreseen", 0);
    }
    return bound;
  }
}
