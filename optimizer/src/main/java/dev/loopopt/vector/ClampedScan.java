package dev.loopopt.vector;

import dev.loopopt.analysis.Intervals.Interval;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A recurrence {@code v = min(high, max(low, v + add))}: the running value of an edit distance or
 * an alignment, a counter that resets, the last non-zero element. Two such steps compose into one,
 * so a vector is scanned in a logarithmic number of rounds. Composing is exact while nothing wraps,
 * and the vector loop stops in front of any value that is too large for that.
 */
final class ClampedScan implements Recurrence {
  /** No bound. The limits below keep every sum far from it, and it far from wrapping. */
  private static final int FAR = 1 << 30;

  private static final int VALUE_BITS = 29;
  private static final int ADDEND_BITS = 19;
  private static final int MAX_OPERANDS = 8;

  /** Scalars or vectors. A part that does nothing is null. */
  private record Step(@Nullable Expr add, @Nullable Expr low, @Nullable Expr high) {
    static final Step NOTHING = new Step(null, null, null);

    Expr apply(Expr value) {
      return clamp(combine(Op.ADD, value, add));
    }

    private Expr clamp(Expr value) {
      return combine(Op.MIN, combine(Op.MAX, value, low), high);
    }

    Step after(Step first) {
      return new Step(
          first.add == null ? add : combine(Op.ADD, first.add, add),
          first.low == null ? low : combine(Op.MAX, combine(Op.ADD, first.low, add), low),
          first.high == null ? high : apply(first.high));
    }

    private static Expr combine(Op op, Expr a, @Nullable Expr b) {
      return b == null ? a : Exprs.of(op, a, b);
    }
  }

  private final Var carried;
  private final Expr next;
  private final Set<Expr> addends = new LinkedHashSet<>();
  private final Set<Expr> bounds = new LinkedHashSet<>();
  private final boolean adds;
  private int operands;
  private Step step = Step.NOTHING;

  private ClampedScan(Var carried, Expr next) {
    this.carried = carried;
    this.next = next;
    boolean found = false;
    for (Expr part : Walk.expressions(List.of(next))) {
      found |= (part.is(Op.ADD) || part.is(Op.SUB)) && part.uses(carried);
    }
    this.adds = found;
  }

  static @Nullable ClampedScan of(Var carried, Expr next) {
    ClampedScan scan = new ClampedScan(carried, next);
    Step step = carried.type() == Prim.INT ? scan.decode(next) : null;
    if (step == null) {
      return null;
    }
    scan.step = step;
    return scan;
  }

  private @Nullable Step decode(Expr value) {
    if (value.equals(carried)) {
      return Step.NOTHING;
    }
    if (!value.uses(carried)) {
      bounds.add(value);
      return new Step(null, value, value);
    }
    if (!(value instanceof Apply apply) || operands++ > MAX_OPERANDS) {
      return null;
    }
    if (value.is(Op.SELECT)) {
      Step a = decode(value.arg(1));
      Step b = decode(value.arg(2));
      return a == null || b == null || value.arg(0).uses(carried)
          ? null
          : choose(value.arg(0), a, b);
    }
    boolean sum = value.is(Op.ADD) || value.is(Op.SUB);
    if (!sum && !value.is(Op.MIN) && !value.is(Op.MAX)) {
      return null;
    }
    int side = value.is(Op.SUB) || value.arg(0).uses(carried) ? 0 : 1;
    Expr other = value.arg(1 - side);
    Step inner = other.uses(carried) ? null : decode(value.arg(side));
    (sum ? addends : bounds).add(other);
    Step outer =
        switch (apply.op()) {
          case ADD -> new Step(other, null, null);
          case SUB -> new Step(Exprs.of(Op.NEG, other), null, null);
          case MAX -> new Step(null, other, null);
          default -> new Step(null, null, other);
        };
    return inner == null ? null : outer.after(inner);
  }

  private Step choose(Expr condition, Step a, Step b) {
    return new Step(
        choose(condition, a.add, b.add, 0),
        choose(condition, a.low, b.low, least()),
        choose(condition, a.high, b.high, ~least()));
  }

  private static @Nullable Expr choose(
      Expr condition, @Nullable Expr a, @Nullable Expr b, int none) {
    if (a == null && b == null) {
      return null;
    }
    Const nothing = new Const(condition.type().withLane(Prim.INT), none);
    return Exprs.select(condition, a == null ? nothing : a, b == null ? nothing : b);
  }

  private int least() {
    return adds ? -FAR : Integer.MIN_VALUE;
  }

  @Override
  public void enter(Stage stage) {
    Var running = stage.carry(Vectors.broadcast(stage.initial(carried), stage.lanes()));
    Scan.defer(carried, next, () -> scan(running, stage), stage);
    if (adds) {
      stage.stopWhere(() -> tooLarge(running, stage));
    }
  }

  @Override
  public void leave(Stage stage) {
    stage.values().of(carried);
  }

  private List<Expr> tooLarge(Var running, Stage stage) {
    List<Expr> masks = new ArrayList<>();
    for (int part = 0; part < stage.unroll(); part++) {
      Expr excess = part == 0 ? excess(running, VALUE_BITS) : Const.zero(running.type());
      for (int bits : new int[] {ADDEND_BITS, VALUE_BITS}) {
        for (Expr operand : bits == ADDEND_BITS ? addends : bounds) {
          Interval range = stage.intervals().of(operand);
          if (range.min() < -1L << bits || range.max() >= 1L << bits) {
            excess = Exprs.or(excess, excess(stage.values().of(operand).get(part), bits));
          }
        }
      }
      masks.add(Exprs.not(Vectors.with(Op.EQ, excess, 0)));
    }
    return masks;
  }

  /** Zero where a signed value has at most this many bits besides its sign. */
  private static Expr excess(Expr vector, int bits) {
    return Vectors.with(Op.AND, Exprs.add(vector, 1L << bits), -2L << bits);
  }

  private List<Expr> scan(Var total, Stage stage) {
    int lanes = stage.lanes();
    List<Expr> before = new ArrayList<>();
    List<Expr> after = new ArrayList<>();
    Expr running = total;
    for (int part = 0; part < stage.unroll(); part++) {
      int which = part;
      Step own = map(step, (scalar, none) -> stage.values().of(scalar).get(which));
      Step steps = choose(stage.active().get(part), own, Step.NOTHING);
      for (IntUnaryOperator earlier : Scan.rounds(lanes, Prim.INT)) {
        steps =
            steps.after(
                map(
                    steps,
                    (vector, none) ->
                        Scan.shifted(vector, earlier, new Const(vector.type(), none))));
      }
      after.add(steps.apply(running));
      before.add(Vectors.delayed(running, after.get(part)));
      running =
          map(steps, (vector, none) -> Vectors.shuffle(vector, vector, lanes, k -> lanes - 1))
              .apply(running);
    }
    stage.values().bind(next, after);
    stage.next(total, running);
    stage.result(carried, Vectors.lane(total, 0));
    return before;
  }

  /** Changes each part of a step, given the value with which that part does nothing. */
  private Step map(Step of, BiFunction<Expr, Integer, Expr> change) {
    return new Step(
        of.add == null ? null : change.apply(of.add, 0),
        of.low == null ? null : change.apply(of.low, least()),
        of.high == null ? null : change.apply(of.high, ~least()));
  }
}
