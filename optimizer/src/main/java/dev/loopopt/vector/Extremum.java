package dev.loopopt.vector;

import dev.loopopt.analysis.Reductions;
import dev.loopopt.analysis.Update;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A running best, such as {@code if (x > best) { best = x; where = i; }}. Each lane keeps its own
 * best and the index at which it found it. That index breaks ties between lanes as the scalar loop
 * would, which also keeps the sign of a zero; a NaN never wins a comparison.
 *
 * @param updates the key's, if there is one, and then those of the values kept with it
 * @param filter the conditions of an update besides the comparison
 * @param order how a candidate beats the key; null without a key, when the latest update wins
 */
record Extremum(List<Update> updates, Expr filter, @Nullable Order order) implements Recurrence {
  /** Whether greater or lesser keys win, and whether equal ones lose. */
  record Order(boolean greater, boolean strict) {
    Expr beats(Expr candidate, Expr best) {
      return compare(strict ? Op.LT : Op.LE, candidate, best);
    }

    Expr compare(Op op, Expr candidate, Expr best) {
      return greater ? Exprs.of(op, best, candidate) : Exprs.of(op, candidate, best);
    }
  }

  static Extremum latest(Update update) {
    return new Extremum(List.of(update), update.condition(), null);
  }

  /** The group that {@code key} leads, unless a plain minimum or maximum would do. */
  static @Nullable Extremum keyedBy(Loop loop, Var key) {
    Update own = Update.of(loop, key);
    Extremum alone = own == null ? null : decode(own, own.condition());
    if (own == null || alone == null) {
      return null;
    }
    List<Update> updates = new ArrayList<>(List.of(own));
    Order order = Objects.requireNonNull(alone.order);
    for (Var other : loop.carried()) {
      if (other.equals(key) || !Reductions.next(loop, other).uses(key)) {
        continue;
      }
      Update update = Update.of(loop, other);
      Extremum same = update == null ? null : decode(own, update.condition());
      if (update == null || same == null || same.order == null) {
        return null;
      }
      // Equal integers are the same, so only what is kept with such a key tells how ties go.
      boolean free = updates.size() == 1 && key.type().lane().isInteger();
      if (same.order.greater != order.greater
          || (same.order.strict != order.strict && !free)
          || !Set.copyOf(Exprs.conjuncts(same.filter))
              .equals(Set.copyOf(Exprs.conjuncts(alone.filter)))) {
        return null;
      }
      order = same.order;
      updates.add(update);
    }
    Extremum group = new Extremum(updates, alone.filter, order);
    List<Var> members = group.members();
    for (Update update : updates) {
      if (update.value().usesAny(members)) {
        return null;
      }
    }
    boolean plain = updates.size() == 1 && Reductions.of(loop, key, false).isPresent();
    return plain || group.filter.usesAny(members) || Reductions.isObserved(loop, members)
        ? null
        : group;
  }

  /** Splits a condition into one comparison of the key with its new value, and a filter. */
  private static @Nullable Extremum decode(Update key, Expr condition) {
    Order order = null;
    Expr filter = Const.TRUE;
    for (Expr test : Exprs.conjuncts(condition)) {
      if (!test.uses(key.carried())) {
        filter = Exprs.and(filter, test);
      } else if (order != null || !(test.is(Op.LT) || test.is(Op.LE))) {
        return null;
      } else {
        Prim type = test.arg(0).type().lane();
        Prim own = key.carried().type().lane();
        Expr best = Exprs.convert(key.carried(), type);
        Expr candidate = Exprs.convert(key.value(), type);
        order = new Order(test.arg(0).equals(best), test.is(Op.LT));
        boolean widens =
            type.isFloating() == own.isFloating() && type.bits() > own.bits() && !type.isUnsigned();
        if (!(type == own || widens) || !order.beats(candidate, best).equals(test)) {
          return null;
        }
      }
    }
    return order == null ? null : new Extremum(List.of(key), filter, order);
  }

  List<Var> members() {
    List<Var> members = new ArrayList<>();
    for (Update update : updates) {
      members.add(update.carried());
    }
    return members;
  }

  @Override
  public void leave(Stage stage) {
    Values values = stage.values();
    Var index = stage.loop().index();
    Prim place = stage.bits() == 64 ? Prim.LONG : Prim.INT;
    Expr here = values.of(Exprs.convert(index, place)).get(0);
    // Far enough below every index to stay there when a part's offset is added.
    Const never = new Const(here.type(), Integer.MIN_VALUE);
    List<Update> inLanes = new ArrayList<>();
    for (Update update : updates) {
      if ((order != null && inLanes.isEmpty())
          || !IndexFunction.covers(stage.loop(), update.value())) {
        inLanes.add(update);
      }
    }
    List<Expr> passing = Vectors.and(stage.active(), values.of(filter));
    List<Expr> winner = null;
    for (int part = 0; part < stage.unroll(); part++) {
      Expr wins = passing.get(part);
      List<Expr> state = new ArrayList<>();
      for (Update update : inLanes) {
        Expr candidate = values.of(update.value()).get(part);
        Var kept = stage.carry(Vectors.broadcast(stage.initial(update.carried()), stage.lanes()));
        if (order != null && state.isEmpty()) {
          wins = Exprs.and(wins, order.beats(candidate, kept));
        }
        stage.next(kept, Exprs.select(wins, candidate, kept));
        state.add(kept);
      }
      Var where = stage.carry(never);
      stage.next(where, Exprs.select(wins, here, where));
      state.add(Exprs.add(where, (long) part * stage.lanes()));
      winner = winner == null ? state : better(winner, state);
    }
    Objects.requireNonNull(winner);
    for (int bit = stage.lanes() / 2; bit > 0; bit /= 2) {
      List<Expr> rivals = new ArrayList<>();
      for (Expr vector : winner) {
        rivals.add(Vectors.exchanged(vector, bit));
      }
      winner = better(winner, rivals);
    }
    Expr where = Exprs.convert(Vectors.lane(winner.get(inLanes.size()), 0), Prim.INT);
    int position = 0;
    for (Update update : updates) {
      Var carried = update.carried();
      if (position < inLanes.size() && inLanes.get(position).carried().equals(carried)) {
        stage.result(carried, Vectors.lane(winner.get(position++), 0));
      } else {
        Expr value = Cloner.substitute(update.value(), index, where);
        stage.result(
            carried, Exprs.select(Exprs.le(stage.from(), where), value, stage.initial(carried)));
      }
    }
  }

  /** Lane by lane, the state that the scalar loop would have kept. A state ends with its index. */
  private List<Expr> better(List<Expr> a, List<Expr> b) {
    Expr placeA = a.get(a.size() - 1);
    Expr placeB = b.get(b.size() - 1);
    Expr second = Exprs.lt(placeA, placeB);
    if (order != null) {
      Expr tie = order.strict ? Exprs.lt(placeB, placeA) : second;
      second =
          Exprs.or(
              order.compare(Op.LT, b.get(0), a.get(0)),
              Exprs.and(Exprs.eq(a.get(0), b.get(0)), tie));
    }
    return Vectors.select(Collections.nCopies(a.size(), second), b, a);
  }
}
