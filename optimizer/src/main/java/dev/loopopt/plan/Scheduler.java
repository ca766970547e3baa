package dev.loopopt.plan;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Budget;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.options.Options;
import dev.loopopt.options.Pass;
import dev.loopopt.remark.Declined;
import dev.loopopt.transform.Loops;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Searches for the cheapest way to run a nest. Each loop is either kept, with its inner loops
 * scheduled in turn, or rewritten by a {@link Move}, whose result is scheduled with fewer moves.
 */
final class Scheduler {
  /** A rewrite must beat the simpler schedule by this much, since the estimates are rough. */
  private static final double MARGIN = 0.93;

  /** The most moves tried for one kernel, which bounds the compile time. */
  private static final int MAX_ATTEMPTS = 160;

  /** A loop that stands for less of the kernel's time than this is left as it is. */
  private static final double NEGLIGIBLE = 0.0005;

  /** A loop below this share is not worth the time that several copies of it take to schedule. */
  private static final double MINOR = 0.01;

  /** After this many steps of the budget, the search settles for a loop that gains this much. */
  private static final long PATIENCE = 200_000;

  private static final double GOOD_GAIN = 3;

  /** A decisive move that gains this much ends the search. */
  private static final double DECISIVE_GAIN = 6;

  private final Moves moves;
  private final CostModel costs;
  private final Options options;
  private final double originalCycles;
  private final StringBuilder log = new StringBuilder();
  private int attempts;
  private @Nullable Declined obstacle;

  Scheduler(Moves moves, CostModel costs, Options options, double originalCycles) {
    this.moves = moves;
    this.costs = costs;
    this.options = options;
    this.originalCycles = originalCycles;
  }

  /** Why the first loop that could not be vectorized or interchanged could not. */
  @Nullable Declined obstacle() {
    return obstacle;
  }

  /** The moves tried and their prices, as comments for a dump. Inner loops come first. */
  String log() {
    return log.toString();
  }

  Schedule best(Body body, Place place, Set<Move> allowed) {
    Builder out = new Builder();
    Cloner renamed = new Cloner();
    Set<Pass> passes = EnumSet.noneOf(Pass.class);
    double cycles = 0;
    for (Stmt source : body.statements()) {
      Stmt statement = renamed.copy(source);
      Schedule chosen = best(statement, place, allowed);
      renamed.bind(source.results(), out.addAll(chosen.body()));
      cycles += chosen.cycles();
      passes.addAll(chosen.passes());
    }
    return new Schedule(out.build(renamed.exprs(body.yields())), cycles, passes);
  }

  private Schedule best(Stmt statement, Place place, Set<Move> allowed) {
    if (statement instanceof Loop loop) {
      return best(loop, place, allowed);
    }
    if (statement instanceof Stmt.If branch) {
      Schedule then = best(branch.then(), place.arm(branch, true), allowed);
      Schedule otherwise = best(branch.otherwise(), place.arm(branch, false), allowed);
      Stmt chosen =
          new Stmt.If(
              branch.results(), branch.condition(), then.body(), otherwise.body(), branch.line());
      return new Schedule(Body.of(chosen), then.cycles() + otherwise.cycles(), then.passes())
          .after(otherwise.passes());
    }
    return priced(Body.of(statement), place);
  }

  private Schedule best(Loop loop, Place place, Set<Move> allowed) {
    Schedule asItIs = new Schedule(Body.of(loop), costs.of(Body.of(loop), place), Set.of());
    if (isNegligible(asItIs)) {
      return asItIs;
    }
    List<Move> later = new ArrayList<>();
    Schedule best = asItIs;
    for (Move move : allowed) {
      if (move.multipliesCode() && asItIs.cycles() < MINOR * originalCycles) {
        continue;
      }
      if (!moves.isDecisive(move, loop, place, allowed)) {
        later.add(move);
        continue;
      }
      best = attempt(move, loop, place, allowed, best);
      if (best.cycles() * DECISIVE_GAIN < asItIs.cycles() && options.forced().isEmpty()) {
        return best;
      }
    }
    if (!Loops.isInnermost(loop)) {
      Schedule kept = kept(loop, place, allowed);
      best = score(best) < MARGIN * score(kept) ? best : kept;
    }
    for (Move move : later) {
      if (Budget.spent() > PATIENCE
          && best.cycles() * GOOD_GAIN < asItIs.cycles()
          && options.forced().isEmpty()) {
        break;
      }
      best = attempt(move, loop, place, allowed, best);
    }
    return best;
  }

  /** The better of {@code best} and what the move leads to. */
  private Schedule attempt(Move move, Loop loop, Place place, Set<Move> allowed, Schedule best) {
    if (isNegligible(best)
        || !isEnabled(move)
        || !moves.suits(move, loop, place, best)
        || attempts++ >= MAX_ATTEMPTS
        || Budget.spent() > Budget.STEPS / 2) {
      return best;
    }
    try {
      Body moved = moves.apply(move, loop, place, best);
      Schedule candidate =
          (move.next().isEmpty() ? priced(moved, place) : best(moved, place, next(move, allowed)))
              .after(move.passes());
      note(
          move,
          loop,
          Math.round(candidate.cycles()) + " cycles against " + Math.round(best.cycles()));
      return score(candidate) < MARGIN * score(best) ? candidate : best;
    } catch (Declined refusal) {
      note(move, loop, refusal.getMessage());
      if (obstacle == null && (move == Move.VECTORIZE || move == Move.INTERCHANGE)) {
        obstacle = refusal;
      }
      return best;
    }
  }

  private boolean isNegligible(Schedule schedule) {
    return schedule.cycles() < NEGLIGIBLE * originalCycles;
  }

  private void note(Move move, Loop loop, @Nullable String outcome) {
    log.append("\n// ")
        .append(move)
        .append(" at line ")
        .append(loop.line())
        .append(": ")
        .append(outcome);
  }

  private static Set<Move> next(Move move, Set<Move> allowed) {
    Set<Move> next = EnumSet.copyOf(move.next());
    next.retainAll(allowed);
    return next;
  }

  private Schedule kept(Loop loop, Place place, Set<Move> allowed) {
    Schedule inner = best(loop.body(), place.inside(loop), allowed);
    Loop kept = loop.with(inner.body());
    return new Schedule(
        Body.of(kept), costs.withoutInnerLoops(kept, place) + inner.cycles(), inner.passes());
  }

  private Schedule priced(Body body, Place place) {
    return new Schedule(body, costs.of(body, place) + costs.flatCopies(body, place), Set.of());
  }

  private boolean isEnabled(Move move) {
    return move.passes().stream().allMatch(options::allows);
  }

  /** Each forced pass that a schedule uses outweighs any estimate. */
  private double score(Schedule schedule) {
    double score = schedule.cycles();
    for (Pass pass : schedule.passes()) {
      score *= options.forces(pass) ? 1e-6 : 1;
    }
    return score;
  }
}
