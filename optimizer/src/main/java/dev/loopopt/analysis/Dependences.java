package dev.loopopt.analysis;

import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The memory dependences between the iterations of one counted loop in a guarded kernel, where
 * different array variables, and different rows, never alias. Every reordering asks the same
 * question: it names the time at which each access would run, and the solver looks for a dependence
 * whose direction vector that would reverse. What depends on invariants alone becomes a guard.
 */
public final class Dependences {
  /** For {@link #reversedBy}: all iterations of the loop are reordered together. */
  public static final int ANY_DISTANCE = Integer.MAX_VALUE;

  /** A new order for the loop's accesses. */
  @FunctionalInterface
  public interface Order {
    /**
     * Accesses run in the lexicographic order of their times, which are made of constants and inner
     * loop indices. Ties run in the order of the loop's iterations.
     */
    List<Polynomial> time(Reference reference);
  }

  /** An access, and one of a later iteration that may touch the same element. */
  public record Dependence(Reference source, Reference sink) {
    public Declined asRefusal() {
      String order = source.describe() + " must run before " + sink.describe();
      return new Declined(Cause.DEPENDENCE, order + " of a later iteration", sink.access().line());
    }
  }

  private final Loop loop;
  private final List<Reference> references;
  private final Set<Var> local;

  public Dependences(Loop loop, Scope scope) {
    this.loop = loop;
    this.references = Reference.in(loop, scope);
    this.local = Walk.defined(loop);
  }

  public List<Reference> references() {
    return references;
  }

  /** A dependence over fewer than {@code distance} iterations that the order would break. */
  public Optional<Dependence> reversedBy(Order order, int distance) {
    List<List<Polynomial>> times = new ArrayList<>();
    for (Reference reference : references) {
      times.add(order.time(reference));
    }
    for (int a = 0; a < references.size(); a++) {
      for (int b = 0; b < references.size(); b++) {
        Reference source = references.get(a);
        Reference sink = references.get(b);
        if (mayConflict(source, sink)
            && reverses(source, times.get(a), sink, times.get(b), distance)) {
          return Optional.of(new Dependence(source, sink));
        }
      }
    }
    return Optional.empty();
  }

  /** Declines if the order would break a dependence over fewer than {@code distance} iterations. */
  public void require(Order order, int distance) {
    Optional<Dependence> broken = reversedBy(order, distance);
    if (broken.isPresent()) {
      throw broken.get().asRefusal();
    }
  }

  /**
   * The order in which the iterations share the inner loops that {@code fused} selects, and each
   * runs the statements between those without interruption.
   */
  public static Order sharing(Predicate<Loop> fused) {
    return reference -> {
      List<Polynomial> time = new ArrayList<>();
      for (Reference.Step step : reference.path()) {
        int before = 0;
        for (Stmt earlier : step.body().statements().subList(0, step.position())) {
          before += earlier instanceof Loop inner && fused.test(inner) ? 2 : 0;
        }
        if (!(step.statement() instanceof Loop inner) || !fused.test(inner)) {
          time.add(Polynomial.of(before));
          break;
        }
        time.add(Polynomial.of(before + 1L));
        time.add(Polynomial.atom(inner.index()));
      }
      return time;
    };
  }

  /** Any dependence between different iterations. */
  public Optional<Dependence> carried() {
    return reversedBy(reference -> List.of(Polynomial.atom(loop.index()).times(-1)), ANY_DISTANCE);
  }

  /** A dependence that forbids running this many iterations together, statement by statement. */
  public Optional<Dependence> againstLockstep(int lanes) {
    return reversedBy(this::lockstepTime, lanes);
  }

  /** Declines if an iteration may come back to an element that it has stored itself. */
  public void requireStoresLast() {
    for (int first = 0; first < references.size(); first++) {
      Reference store = references.get(first);
      for (Reference later : references.subList(first + 1, references.size())) {
        if (store.writes() && store.base().equals(later.base())) {
          Conflict conflict = new Conflict(store, later, local);
          conflict.requireEqual(Polynomial.atom(loop.index()), Polynomial.atom(loop.index()));
          if (conflict.isPossible()) {
            throw new Dependence(store, later).asRefusal();
          }
        }
      }
    }
  }

  /** Whether two of the loop's accesses may touch one element, in any two iterations or in one. */
  public boolean overlap(Reference a, Reference b) {
    return a.base().equals(b.base()) && new Conflict(a, b, local).isPossible();
  }

  /** Whether the loop may store to an element that {@code reference} touches. */
  public boolean isWritten(Reference reference) {
    for (Reference other : references) {
      if (other.writes() && overlap(reference, other)) {
        return true;
      }
    }
    return false;
  }

  private List<Polynomial> lockstepTime(Reference reference) {
    List<Polynomial> time = new ArrayList<>();
    Set<Var> uniform = new HashSet<>();
    for (Reference.Step step : reference.path()) {
      time.add(Polynomial.of(step.arm()));
      time.add(Polynomial.of(step.position()));
      if (step.statement() instanceof Loop inner) {
        // Lanes that start an inner loop at different indices meet in no known order.
        boolean aligned = inner.isCounted() && isUniform(inner.counted().from().vars(), uniform);
        time.add(Polynomial.atom(aligned ? inner.index() : Conflict.ANY));
        if (aligned) {
          uniform.add(inner.index());
        }
      }
    }
    return time;
  }

  private boolean isUniform(Set<Var> variables, Set<Var> uniform) {
    for (Var variable : variables) {
      if (local.contains(variable) && !uniform.contains(variable)) {
        return false;
      }
    }
    return true;
  }

  private static boolean mayConflict(Reference a, Reference b) {
    return (a.writes() || b.writes()) && a.base().equals(b.base());
  }

  private boolean reverses(
      Reference source,
      List<Polynomial> early,
      Reference sink,
      List<Polynomial> late,
      int distance) {
    Polynomial index = Polynomial.atom(loop.index());
    Conflict conflict = null;
    for (int level = 0; level < Math.min(early.size(), late.size()); level++) {
      Polynomial first = early.get(level);
      Polynomial second = late.get(level);
      boolean fixed = first.isConstant() && second.isConstant();
      if (fixed && first.constant() < second.constant()) {
        return false;
      }
      if (fixed && first.constant() == second.constant()) {
        continue;
      }
      if (conflict == null) {
        conflict = new Conflict(source, sink, local);
        conflict.require(index.times(-1).plus(-1), index);
        if (distance != ANY_DISTANCE) {
          conflict.require(index.plus(distance - 1L), index.times(-1));
        }
      }
      if (conflict.isPossibleWith(first.plus(-1), second.times(-1))) {
        return true;
      }
      if (fixed) {
        return false;
      }
      conflict.requireEqual(first, second);
    }
    return false;
  }
}
