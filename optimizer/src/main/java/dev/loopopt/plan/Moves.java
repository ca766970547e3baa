package dev.loopopt.plan;

import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.options.Options;
import dev.loopopt.options.Pass;
import dev.loopopt.transform.Abreast;
import dev.loopopt.transform.Aliasing;
import dev.loopopt.transform.Blocks;
import dev.loopopt.transform.Carry;
import dev.loopopt.transform.Diagonal;
import dev.loopopt.transform.Distribute;
import dev.loopopt.transform.Entry;
import dev.loopopt.transform.ForwardCopies;
import dev.loopopt.transform.Interchange;
import dev.loopopt.transform.Jam;
import dev.loopopt.transform.Loops;
import dev.loopopt.transform.Normalize;
import dev.loopopt.transform.Pack;
import dev.loopopt.transform.Privatize;
import dev.loopopt.transform.Ranges;
import dev.loopopt.transform.ScalarReplace;
import dev.loopopt.transform.Settle;
import dev.loopopt.transform.Simplify;
import dev.loopopt.transform.Skew;
import dev.loopopt.transform.SplitAtConflict;
import dev.loopopt.transform.Tile;
import dev.loopopt.vector.Target;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Makes each {@link Move}, and says cheaply beforehand whether it could pay. */
final class Moves {
  private static final int JAM_FACTOR = 4;
  private static final int MIN_TRIPS = 3;

  /** A longer loop is cut into strips before it moves inwards, so that its sums stay in cache. */
  private static final int MAX_STRIP = 4096;

  private static final int STRIP = 1024;
  private static final double CHEAP_CALL = 400;
  private static final double CHEAPEST_CALL = 36;

  private final Entry entry;
  private final boolean relaxedFp;
  private final boolean seesValues;
  private final Options options;
  private final @Nullable NativeCalls calls;
  private final @Nullable Lanes lanes;
  private final JitLanes jitLanes;

  Moves(Prelude entry, Environment environment) {
    Target target = environment.target();
    this.entry = entry;
    this.options = environment.options();
    this.seesValues = environment.live() != null;
    this.jitLanes = new JitLanes(HotSpot.forKernels(environment), entry);
    this.relaxedFp = environment.options().relaxedFloatingPoint();
    this.calls = target == null ? null : new NativeCalls(target, entry);
    this.lanes =
        target == null || calls == null ? null : new Lanes(target, entry, calls, relaxedFp);
  }

  /** Whether a large gain by the move leaves nothing to find, so that it is tried first. */
  boolean isDecisive(Move move, Loop loop, Place place, Set<Move> allowed) {
    if (!loop.isCounted() || Loops.isInnermost(loop)) {
      return false;
    }
    return switch (move) {
      case PANELS, BYPASS_BUFFER, SPLIT_AFTER_SEARCH -> true;
      case PACK -> Shape.depth(loop) >= 3;
      case VECTORIZE ->
          Loops.isInnermost(Walk.all(loop.body(), Loop.class).get(0))
              && !new Shape(loop, place).changesRows();
      case JAM -> !allowed.contains(Move.INTERCHANGE) && !allowed.contains(Move.PANELS);
      default -> false;
    };
  }

  /** {@code best} is the best schedule of the loop so far. */
  boolean suits(Move move, Loop loop, Place place, Schedule best) {
    if (!loop.isCounted() || loop.counted().step() != 1 || place.trips(loop) < MIN_TRIPS) {
      return false;
    }
    Shape shape = new Shape(loop, place);
    boolean innermost = Loops.isInnermost(loop);
    boolean isScalar = !best.passes().contains(Pass.VECTORIZE);
    return switch (move) {
      case BYPASS_BUFFER -> ForwardCopies.applies(loop);
      case REGISTERS -> innermost;
      case SETTLE -> lanes != null && innermost && Settle.applies(loop);
      case VECTORIZE ->
          lanes != null
              && (innermost
                  ? !shape.changesRows()
                      && (options.forces(Pass.VECTORIZE) || outweighsCall(best, place))
                  : shape.suitsLanes() && (loop.hasBreak() || shape.scalarEnds().isEmpty()));
      case BLOCKS -> lanes != null && innermost && Blocks.applies(loop);
      case ALIGN -> lanes == null && innermost && mayCopy(place) && jitLanes.canAlign(loop, place);
      case SPLIT_AT_DIAGONAL ->
          lanes == null && innermost && Diagonal.test(loop, place.scope()).isPresent();
      case JIT_PACK -> lanes == null && !innermost && shape.repeatsColumns();
      case JIT_PANELS -> lanes == null && shape.depth() >= 3 && shape.repeatsScatteredBlock();
      case ABREAST -> isScalar && Abreast.applies(loop) && shape.hasInnerRecurrence();
      case SPLIT_OFF_ENDS ->
          lanes != null
              && !innermost
              && shape.suitsLanes()
              && isScalar
              && !shape.scalarEnds().isEmpty();
      case SPLIT_AT_CONFLICT -> innermost && isScalar && shape.writesWhatAllRead();
      case PACK -> lanes != null && !innermost && shape.repeatsColumns();
      case INTERCHANGE -> !innermost && shape.isBetterInnermost();
      case PANELS -> lanes != null && shape.depth() >= 3 && shape.repeatsAcrossIterations();
      case JAM ->
          !innermost && place.trips(loop) >= JAM_FACTOR && shape.gainsFromJam(lanes != null);
      case WIDE_JAM ->
          best.passes().contains(Pass.JAM)
              && !best.passes().contains(Pass.INTERCHANGE)
              && (shape.waitsOnLightSums() || shape.sharesLines());
      case SKEW ->
          shape.depth() == 2
              && isScalar
              && !best.passes().contains(Pass.JAM)
              && shape.hasInnerRecurrence();
      case DISTRIBUTE -> shape.writingStatements() > 1 && (!innermost || isScalar);
      case SPLIT_AFTER_SEARCH -> lanes != null && shape.endOfLeadingNest() > 0;
      case MERGE_CALLS -> !isScalar && !shape.changesRows() && isMostlyCalls(best, loop, place);
    };
  }

  Body apply(Move move, Loop original, Place place, Schedule best) {
    Scope scope = place.scope();
    Loop loop = Privatize.run(original, relaxedFp);
    return switch (move) {
      case REGISTERS ->
          Loops.each(ScalarReplace.in(loop, scope), scope, (each, at) -> Carry.run(each, at));
      case VECTORIZE -> Objects.requireNonNull(lanes).vectorize(loop, place);
      case SPLIT_OFF_ENDS -> splitOffEnds(loop, place);
      case SPLIT_AT_CONFLICT -> SplitAtConflict.run(loop, scope);
      case BLOCKS -> Blocks.run(loop, scope, entry);
      case SETTLE -> Settle.run(loop, scope);
      case ALIGN -> inStrips(loop, place, jitLanes::align);
      case SPLIT_AT_DIAGONAL -> Diagonal.split(loop, scope);
      case JIT_PACK ->
          tiled(loop, JitLanes.TILE, scope, (tile, at) -> jitLanes.pack(tile, tile.counted(), at));
      case JIT_PANELS ->
          Tile.inner(withSumsInside(loop, place), JitLanes.TILE, scope, jitLanes::pack);
      case ABREAST -> Abreast.run(loop, JAM_FACTOR, scope);
      case PACK -> pack(loop, scope);
      case INTERCHANGE -> interchange(loop, place);
      case PANELS -> panels(loop, place);
      case JAM -> Jam.run(loop, JAM_FACTOR, scope, group -> group);
      case WIDE_JAM -> Jam.run(loop, 2 * JAM_FACTOR, scope, group -> group);
      case SKEW -> Jam.run(loop, JAM_FACTOR, scope, group -> Skew.by(group, 1));
      case DISTRIBUTE -> Distribute.fully(loop, scope, entry);
      case SPLIT_AFTER_SEARCH ->
          Distribute.at(loop, List.of(new Shape(loop, place).endOfLeadingNest()), scope, entry);
      case BYPASS_BUFFER -> Distribute.fully(ForwardCopies.run(loop, scope), scope, entry);
      case MERGE_CALLS -> Objects.requireNonNull(calls).merged(best.body(), loop, scope);
    };
  }

  Body link(Body body) {
    return calls == null ? Normalize.inTiles(body, Scope.top(entry)) : calls.link(body);
  }

  private Body splitOffEnds(Loop loop, Place place) {
    Loop promoted = loop.with(ScalarReplace.run(loop.body(), place.scope().inside(loop)));
    Loop tidy = promoted.with(Simplify.run(promoted.body(), Aliasing.DISTINCT));
    return Distribute.at(tidy, new Shape(tidy, place).scalarEnds(), place.scope(), entry);
  }

  private Body pack(Loop loop, Scope scope) {
    int width = Objects.requireNonNull(lanes).tileWidth(loop, 2);
    return tiled(
        loop,
        width,
        scope,
        (tile, at) -> Pack.run(tile, tile.counted(), width, Pack.Layout.FLAT, at, entry));
  }

  private Body interchange(Loop loop, Place place) {
    return new Shape(loop, place).hasContiguousAccess()
        ? inStrips(loop, place, (strip, at) -> Interchange.sink(strip, at, entry))
        : Interchange.sink(loop, place.scope(), entry);
  }

  /** At build time an outermost loop may be too long for the copies that its offsets will need. */
  private Body inStrips(Loop loop, Place place, BiFunction<Loop, Scope, Body> rewrite) {
    boolean mayBeLong =
        !seesValues
            && place.scope().ranges().isEmpty()
            && Walk.all(loop, Stmt.Access.class).stream()
                .anyMatch(
                    access ->
                        access.index().uses(loop.index()) && !access.index().equals(loop.index()));
    return place.trips(loop) <= MAX_STRIP && !mayBeLong
        ? rewrite.apply(loop, place.scope())
        : tiled(loop, STRIP, place.scope(), rewrite);
  }

  private static Body tiled(
      Loop loop, int width, Scope scope, BiFunction<Loop, Scope, Body> rewrite) {
    Loop.Range whole = loop.counted();
    return Ranges.tile(
        loop,
        width,
        tile -> {
          Var start = (Var) tile.counted().from();
          return rewrite.apply(
              tile, scope.inside(new Loop.Range(start, whole.from(), whole.to(), width)));
        });
  }

  private Body panels(Loop loop, Place place) {
    Loop outer = withSumsInside(loop, place);
    int width = Objects.requireNonNull(lanes).tileWidth(outer, JAM_FACTOR);
    return Tile.inner(
        outer,
        width,
        place.scope(),
        (nest, tile, at) -> Pack.run(nest, tile, width, Pack.Layout.FLAT, at, entry));
  }

  /** Moves a middle loop that only adds to the same elements innermost, where registers can. */
  private Loop withSumsInside(Loop loop, Place place) {
    List<Stmt> statements = loop.body().statements();
    Place inside = place.inside(loop);
    if (statements.size() == 1
        && statements.get(0) instanceof Loop middle
        && new Shape(middle, inside).revisitsAllStores()) {
      return loop.with(Interchange.sink(middle, inside.scope(), entry));
    }
    return loop;
  }

  /** A single loop's copies may cost more than they gain, and only the agent would notice. */
  private boolean mayCopy(Place place) {
    return seesValues || !place.scope().ranges().isEmpty() || options.forces(Pass.PACK);
  }

  private static boolean outweighsCall(Schedule best, Place place) {
    return best.cycles() > CHEAPEST_CALL * place.visits().count();
  }

  private static boolean isMostlyCalls(Schedule best, Loop loop, Place place) {
    Visits each = Loops.isInnermost(loop) ? place.visits() : place.inside(loop).visits();
    int calls = Walk.all(best.body(), Stmt.Call.class).size();
    return (calls > 1 || !Loops.isInnermost(loop))
        && best.cycles() < CHEAP_CALL * calls * each.count();
  }
}
