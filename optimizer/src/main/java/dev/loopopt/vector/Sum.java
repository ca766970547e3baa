package dev.loopopt.vector;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds up an integer term over all iterations. The order is free, so a term that is narrower than
 * its sum keeps its narrow lanes: neighbours are added into wider ones, and masks are counted.
 */
final class Sum {
  private final Stage stage;
  private final Prim type;
  private final Narrowing narrowing;

  Sum(Stage stage, Prim type) {
    this.stage = stage;
    this.type = type;
    this.narrowing = stage.narrowing();
  }

  /** The total, in terms of the variables that this adds to the stage. */
  Expr of(Expr term) {
    if (type.bits() > stage.bits()) {
      return widening(term, Const.TRUE);
    }
    boolean truncated =
        term.is(Op.CONVERT) && term.arg(0).type() == Prim.LONG && stage.bits() == Prim.LONG.bits();
    List<Expr> terms = stage.values().of(truncated ? term.arg(0) : term);
    return Exprs.convert(Fold.accumulate(Op.ADD, terms, stage.active(), stage), type);
  }

  private Expr widening(Expr term, Expr when) {
    if (Const.is(term, 0)) {
      return Const.zero(type);
    }
    if (IndexFunction.covers(stage.loop(), term) && !stage.varies(term)) {
      return Vectors.promoted(Op.MUL, Exprs.convert(count(when), type), term);
    }
    if (term.is(Op.CONVERT) && term.arg(0).type() == Prim.BOOL) {
      return Exprs.convert(count(Exprs.and(when, term.arg(0))), type);
    }
    if (term.is(Op.CONVERT) && stage.intervals().neverWraps(term)) {
      return widening(term.arg(0), when);
    }
    if (term.is(Op.SELECT) && (Const.is(term.arg(1), 0) || Const.is(term.arg(2), 0))) {
      return split(term, when);
    }
    List<Expr> narrow = inLanes(term, when);
    if (narrow == null) {
      return split(term, when);
    }
    List<Expr> wide = new ArrayList<>();
    for (Expr part : narrow) {
      wide.add(widened(part));
    }
    Expr total = Fold.accumulate(Op.ADD, wide, stage.values().everywhere(Const.TRUE), stage);
    return Exprs.convert(total, type);
  }

  private Expr split(Expr term, Expr when) {
    if (term.is(Op.SELECT)) {
      Expr a = widening(term.arg(1), Exprs.and(when, term.arg(0)));
      Expr b = widening(term.arg(2), Exprs.and(when, Exprs.not(term.arg(0))));
      return Vectors.promoted(Op.ADD, a, b);
    }
    if (term instanceof Apply apply && isModular(term)) {
      if (term.is(Op.ADD) || term.is(Op.SUB)) {
        return Vectors.promoted(
            apply.op(), widening(term.arg(0), when), widening(term.arg(1), when));
      }
      if (term.is(Op.MUL) && term.arg(1) instanceof Const factor) {
        return Vectors.promoted(Op.MUL, widening(term.arg(0), when), factor);
      }
    }
    throw stage.declined("a sum of " + term.type() + " values");
  }

  /** Whether the operation distributes over the sum: any wrapping is the sum's own. */
  private boolean isModular(Expr term) {
    return term.type().lane().bits() >= type.bits() || stage.intervals().neverWraps(term);
  }

  private Expr count(Expr when) {
    Var counter = stage.carry(Const.of(0));
    List<Expr> counts = new ArrayList<>();
    for (Expr mask : masks(when)) {
      counts.add(Vectors.count(mask));
    }
    stage.next(counter, Exprs.add(counter, Vectors.combine(Op.ADD, counts)));
    return counter;
  }

  private List<Expr> masks(Expr when) {
    return Vectors.and(stage.active(), stage.values().of(when));
  }

  /** Vectors whose lanes add up to the selected terms. */
  private @Nullable List<Expr> inLanes(Expr term, Expr when) {
    if (stage.bits() == 8 && term.is(Op.ABS) && term.arg(0).is(Op.SUB)) {
      List<Expr> distances = paired(Op.SUM_ABS_DIFFS, term.arg(0), Prim.UBYTE, Prim.LONG, when);
      if (distances != null) {
        return distances;
      }
    }
    if (stage.bits() == 16 && term.is(Op.MUL)) {
      // Only two products of the least short overflow an int.
      boolean exact = type.bits() <= 32 || stage.intervals().of(term).max() < 1 << 30;
      List<Expr> products =
          exact ? paired(Op.MUL_ADD_PAIRS, term, Prim.SHORT, Prim.INT, when) : null;
      if (products != null) {
        return products;
      }
    }
    // A product of bytes is cheaper in the lanes that multiply and add at once.
    Expr narrow = stage.bits() == 8 && term.is(Op.MUL) ? null : narrowing.exact(term);
    return narrow == null ? null : selected(narrow, when);
  }

  private @Nullable List<Expr> paired(Op op, Expr pair, Prim operand, Prim result, Expr when) {
    Expr a = narrowing.exact(pair.arg(0), operand);
    Expr b = narrowing.exact(pair.arg(1), operand);
    if (a == null || b == null) {
      return null;
    }
    List<Expr> left = selected(a, when);
    List<Expr> right = op == Op.MUL_ADD_PAIRS ? stage.values().of(b) : selected(b, when);
    List<Expr> parts = new ArrayList<>();
    for (int part = 0; part < left.size(); part++) {
      parts.add(across(op, result, left.get(part), right.get(part)));
    }
    return parts;
  }

  private List<Expr> selected(Expr value, Expr when) {
    Values values = stage.values();
    return Vectors.select(masks(when), values.of(value), values.of(Const.zero(value.type())));
  }

  private static Expr across(Op op, Prim result, Expr a, Expr b) {
    return Exprs.apply(op, new Type.Vector(result, Vectors.bytes(a) / result.bytes()), a, b);
  }

  /** The same total in lanes at least as wide as the sum. */
  private Expr widened(Expr vector) {
    Prim lane = vector.type().lane();
    if (lane.bits() >= type.bits()) {
      return vector;
    }
    if (lane == Prim.UBYTE) {
      return across(Op.SUM_ABS_DIFFS, Prim.LONG, vector, Const.zero(vector.type()));
    }
    if (lane == Prim.SHORT) {
      return widened(across(Op.MUL_ADD_PAIRS, Prim.INT, vector, new Const(vector.type(), 1)));
    }
    // With its sign bit flipped, a signed lane is unsigned and too great by a constant.
    long bias = -lane.min();
    Expr unsigned = Vectors.with(Op.XOR, vector, bias);
    if (lane == Prim.BYTE) {
      return Exprs.add(widened(Exprs.convert(unsigned, Prim.UBYTE)), -8 * bias);
    }
    Expr pairs = Vectors.reinterpret(unsigned, Vectors.integer(2 * lane.bits()));
    Expr low = Vectors.with(Op.AND, pairs, (1L << lane.bits()) - 1);
    return widened(Exprs.add(Exprs.add(low, Vectors.with(Op.USHR, pairs, lane.bits())), -2 * bias));
  }
}
