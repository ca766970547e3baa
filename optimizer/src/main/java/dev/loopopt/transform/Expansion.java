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
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Scalar expansion: runs parts of one loop's body as loops of their own. A value that passes from
 * one part to another is loaded again if it came from memory that the loop leaves alone, and else
 * waits in a scratch array with an element for each iteration.
 */
final class Expansion {
  /** Up to here a scratch array shares the loop's own index, the shape that HotSpot vectorizes. */
  private static final int MAX_SHARED_INDEX = 1 << 14;

  /** A loop with a longer step runs over tiles; one with this or a shorter, over jammed groups. */
  private static final int MAX_GROUP = 8;

  /** Where a part stands in the loop's body. */
  enum Place {
    EARLY,
    LAST,
    NESTED
  }

  private final Loop loop;
  private final Scope scope;
  private final Entry entry;
  private final Dependences dependences;
  private final Map<Var, Integer> uses;
  private final Map<Var, Expr> slots = new HashMap<>();
  private final Map<Var, Stmt.Load> reloads = new HashMap<>();
  private final Set<Var> carriedAlready = new HashSet<>();
  private final List<Expr> results;

  /**
   * Results of the inner loop after the part being emitted: their scratch arrays are not yet set.
   */
  private final Set<Var> upcoming = new HashSet<>();

  Expansion(Loop loop, Scope scope, Entry entry, Dependences dependences) {
    this.loop = loop;
    this.scope = scope;
    this.entry = entry;
    this.dependences = dependences;
    this.uses = countUses(loop.body());
    this.results = new ArrayList<>(loop.inits());
  }

  /** The loop's results, once every part has been emitted. */
  List<Expr> results() {
    return results;
  }

  /** Whether a later part can have the statement's results without a scratch array. */
  boolean canRepeat(Stmt statement) {
    for (Reference reference : dependences.references()) {
      if (reference.access().equals(statement)) {
        return !reference.writes() && !dependences.isWritten(reference);
      }
    }
    return false;
  }

  /**
   * Gives a value that an inner loop carries a scratch array: that of its initial value, if free.
   */
  void carry(Var carried, Expr init, Var result) {
    Expr slot =
        init instanceof Var from && uses.getOrDefault(from, 0) == 1 ? slots.get(from) : null;
    slots.put(carried, slot == null ? newSlot(carried) : slot);
    slots.put(result, slotOf(carried));
    upcoming.add(result);
  }

  /**
   * Appends a loop that runs some of the statements, and then gives each target its value.
   *
   * @param targets variables that have scratch arrays by {@link #carry}
   */
  void emit(
      List<Stmt> part,
      List<Var> targets,
      List<Expr> values,
      Loop.Range range,
      Place place,
      Builder out) {
    List<Var> kept = new ArrayList<>();
    List<Expr> stored = new ArrayList<>();
    for (int i = 0; i < targets.size(); i++) {
      if (!(values.get(i) instanceof Var value
          && slotOf(targets.get(i)).equals(slots.get(value)))) {
        kept.add(targets.get(i));
        stored.add(values.get(i));
      }
    }
    List<Integer> positions = carriedBy(part, stored, place);
    upcoming.clear();
    List<Expr> yields = new ArrayList<>(stored);
    List<Expr> inits = new ArrayList<>();
    for (int position : positions) {
      yields.add(loop.body().yields().get(position));
      inits.add(loop.inits().get(position));
    }
    Body source = new Body(part, yields);
    List<Var> escaping = escaping(source);
    if (part.isEmpty() && yields.isEmpty()) {
      return;
    }
    List<Expr> finals =
        out.loop(
            range.from(),
            range.to(),
            1,
            inits,
            (body, index, carried) -> {
              Cloner copy = new Cloner().bind(loop.index(), index);
              for (int i = 0; i < positions.size(); i++) {
                copy.bind(loop.carried().get(positions.get(i)), carried.get(i));
              }
              Expr at = Ranges.tidy(Exprs.sub(index, origin(loop, scope)));
              fetch(Walk.free(source), copy, at, new HashSet<>(), body);
              List<Expr> next = copy.inline(source, body);
              for (Var value : escaping) {
                body.store(slotOf(value), at, copy.expr(value));
              }
              for (int i = 0; i < kept.size(); i++) {
                body.store(slotOf(kept.get(i)), at, next.get(i));
              }
              return next.subList(kept.size(), next.size());
            });
    for (int i = 0; i < positions.size(); i++) {
      results.set(positions.get(i), finals.get(i));
    }
  }

  /**
   * The positions of the loop's own carried values that this part passes on: each belongs to the
   * part that reads it, which must be one of the loop's own body, or else to the last.
   */
  private List<Integer> carriedBy(List<Stmt> part, List<Expr> stored, Place place) {
    Set<Var> read = Walk.used(new Body(part, stored));
    List<Integer> positions = new ArrayList<>();
    for (int position = 0; position < loop.carried().size(); position++) {
      Var carried = loop.carried().get(position);
      if (read.contains(carried) || (place == Place.LAST && !carriedAlready.contains(carried))) {
        positions.add(position);
      }
    }
    Set<Var> known = new HashSet<>(List.of(loop.index()));
    positions.forEach(position -> known.add(loop.carried().get(position)));
    part.forEach(statement -> known.addAll(statement.results()));
    known.addAll(slots.keySet());
    known.removeAll(upcoming);
    known.addAll(reloads.keySet());
    for (int position : positions) {
      Var carried = loop.carried().get(position);
      Set<Var> missing = new HashSet<>(loop.body().yields().get(position).vars());
      missing.retainAll(Walk.defined(loop));
      missing.removeAll(known);
      if (!carriedAlready.add(carried) || !missing.isEmpty() || place == Place.NESTED) {
        throw new Declined(Cause.DEPENDENCE, carried + " passes between iterations", loop.line());
      }
    }
    return positions;
  }

  private List<Var> escaping(Body part) {
    Map<Var, Integer> inside = countUses(part);
    List<Var> escaping = new ArrayList<>();
    for (Stmt statement : part.statements()) {
      for (Var result : statement.results()) {
        if (uses.getOrDefault(result, 0) > inside.getOrDefault(result, 0)) {
          if (statement instanceof Stmt.Load load && canRepeat(load)) {
            reloads.put(result, load);
            load.operands().forEach(operand -> requireKept(operand, part, escaping));
          } else {
            keep(result, escaping);
          }
        }
      }
    }
    return escaping;
  }

  /** What a repeated load's address is made of must reach the later part too. */
  private void requireKept(Expr operand, Body part, List<Var> escaping) {
    for (Stmt statement : part.statements()) {
      for (Var result : statement.results()) {
        if (operand.uses(result) && !reloads.containsKey(result)) {
          keep(result, escaping);
        }
      }
    }
  }

  private void keep(Var value, List<Var> escaping) {
    if (!slots.containsKey(value)) {
      slots.put(value, newSlot(value));
      escaping.add(value);
    }
  }

  private void fetch(Set<Var> wanted, Cloner copy, Expr at, Set<Var> fetched, Builder out) {
    for (Var variable : wanted) {
      Stmt.Load load = reloads.get(variable);
      if (load != null && fetched.add(variable)) {
        fetch(Walk.free(new Body(List.of(), load.operands())), copy, at, fetched, out);
        copy.statement(load, out);
      } else if (slots.containsKey(variable) && fetched.add(variable)) {
        copy.bind(variable, out.load(slotOf(variable), at));
      }
    }
  }

  private Expr slotOf(Var variable) {
    Expr slot = slots.get(variable);
    if (slot == null) {
      throw new IllegalStateException(variable + " has no scratch array");
    }
    return slot;
  }

  /** The index of the loop that a scratch array's first element stands for. */
  static Expr origin(Loop loop, Scope scope) {
    Loop.Range range = loop.counted();
    Expr tile = tileStart(range.from(), scope);
    if (tile != null) {
      return tile;
    }
    Expr shared =
        Exprs.and(
            Exprs.le(Const.of(0), range.from()), Exprs.le(range.to(), Const.of(MAX_SHARED_INDEX)));
    return Bounds.ensure(shared, scope, "scratch memory is within its limit")
        ? Const.of(0)
        : range.from();
  }

  /** A scratch array with an element for each index from the origin. */
  static Expr slots(Type type, Loop loop, Scope scope, Entry entry) {
    Polynomial span = Polynomial.of(loop.counted().to()).minus(Polynomial.of(origin(loop, scope)));
    Polynomial length = Bounds.ensureUpper(span, scope);
    if (length == null || !(type instanceof Prim element) || element == Prim.UBYTE) {
      throw new Declined(Cause.LIMIT, "no scratch array can hold a " + type, loop.line());
    }
    return entry.scratch(element, length);
  }

  /** The start of the tile that a range from this bound lies in, if any. */
  static @Nullable Expr tileStart(Expr from, Scope scope) {
    if (from.is(Op.MAX)) {
      Expr first = tileStart(from.arg(0), scope);
      return first != null ? first : tileStart(from.arg(1), scope);
    }
    int depth = scope.depthOf(from);
    return depth >= 0 && scope.ranges().get(depth).step() > MAX_GROUP ? from : null;
  }

  private Expr newSlot(Var value) {
    return slots(value.type(), loop, scope, entry);
  }

  private static Map<Var, Integer> countUses(Body body) {
    Map<Var, Integer> counts = new HashMap<>();
    for (Expr root : Walk.roots(body)) {
      root.vars().forEach(variable -> counts.merge(variable, 1, Integer::sum));
    }
    return counts;
  }
}
