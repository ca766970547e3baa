package dev.loopopt.transform;

import dev.loopopt.analysis.Dependences;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Splits a loop's body into consecutive loops.
 *
 * <pre>
 * for (i) { A; B; }
 * for (i) A; for (i) B;
 * </pre>
 *
 * No iteration's A may depend on an earlier iteration's B.
 */
public final class Distribute {
  private final Loop loop;
  private final List<Stmt> statements;
  private final Dependences dependences;
  private final Expansion expansion;

  private Distribute(Loop loop, Scope scope, Entry entry) {
    if (!Loops.isFull(loop)) {
      throw new Declined(Cause.NOT_COUNTED, "the loop may end early", loop.line());
    }
    this.loop = loop;
    this.statements = loop.body().statements();
    this.dependences = new Dependences(loop, scope);
    this.expansion = new Expansion(loop, scope, entry, dependences);
  }

  /** Cuts between statements that write, wherever that is legal and needs no scratch array. */
  public static Body fully(Loop loop, Scope scope, Entry entry) {
    Distribute pass = new Distribute(loop, scope, entry);
    List<Integer> cuts = new ArrayList<>();
    for (int cut = 1; cut < pass.statements.size(); cut++) {
      if (Walk.writes(pass.statements.get(cut - 1)) && pass.isClean(cut) && pass.isLegal(cut)) {
        cuts.add(cut);
      }
    }
    Body pieces = cuts.isEmpty() ? null : pass.emit(cuts);
    if (pieces == null || (!Loops.isInnermost(loop) && !dividesWork(pieces))) {
      throw new Declined(Cause.DEPENDENCE, "its statements depend on each other", loop.line());
    }
    return pieces;
  }

  /** Splitting off a loop that only counts leaves the same nest. */
  private static boolean dividesWork(Body pieces) {
    return pieces.statements().stream()
            .filter(piece -> Walk.writes(piece) || Walk.all(piece, Loop.class).size() > 1)
            .count()
        >= 2;
  }

  /** Cuts in front of the statements at these ascending positions. */
  public static Body at(Loop loop, List<Integer> cuts, Scope scope, Entry entry) {
    Distribute pass = new Distribute(loop, scope, entry);
    for (int cut : cuts) {
      pass.dependences.require(order(cut), Dependences.ANY_DISTANCE);
    }
    return pass.emit(cuts);
  }

  private boolean isClean(int cut) {
    Set<Var> later = Walk.used(new Body(statements.subList(cut, statements.size()), List.of()));
    for (Stmt earlier : statements.subList(0, cut)) {
      if (earlier.results().stream().anyMatch(later::contains) && !expansion.canRepeat(earlier)) {
        return false;
      }
    }
    return true;
  }

  private boolean isLegal(int cut) {
    return dependences.reversedBy(order(cut), Dependences.ANY_DISTANCE).isEmpty();
  }

  private static Dependences.Order order(int cut) {
    return reference -> List.of(Polynomial.of(reference.path().get(0).position() < cut ? 0 : 1));
  }

  private Body emit(List<Integer> cuts) {
    Builder out = new Builder();
    int start = 0;
    for (int end : Ranges.plus(cuts, statements.size())) {
      Expansion.Place place =
          end < statements.size() ? Expansion.Place.EARLY : Expansion.Place.LAST;
      expansion.emit(
          statements.subList(start, end), List.of(), List.of(), loop.counted(), place, out);
      start = end;
    }
    return Simplify.run(out.build(expansion.results()), Aliasing.DISTINCT);
  }
}
