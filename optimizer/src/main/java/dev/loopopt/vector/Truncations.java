package dev.loopopt.vector;

import dev.loopopt.analysis.Intervals;
import dev.loopopt.analysis.Intervals.Interval;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.vector.Vectorizer.Request;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Drops the tests for NaN and overflow from casts to {@code int} whose operand is built from
 * bounded integers and invariants, such as {@code (int) (red * gain)}. The same operations on the
 * operands' magnitudes give a bound, since rounding keeps order; it is tested once, in front of the
 * loop.
 */
final class Truncations extends Cloner {
  private final Set<Var> changing;
  private final Intervals intervals;
  private final Request request;
  private final Map<Expr, Optional<Expr>> magnitudes = new HashMap<>();
  private Expr precondition = Const.TRUE;

  Truncations(Loop loop, Intervals intervals, Request request) {
    this.request = request;
    this.changing = Walk.defined(loop);
    this.intervals = intervals;
  }

  Loop apply(Loop loop) {
    for (Expr value : Walk.expressions(Walk.roots(loop.body()))) {
      if (isCast(value)) {
        return loop.with(body(loop.body()));
      }
    }
    return loop;
  }

  /** What the rewritten loop relies on. */
  Expr precondition() {
    return precondition;
  }

  private boolean isCast(Expr value) {
    return value.is(Op.CONVERT)
        && value.type() == Prim.INT
        && value.arg(0).type().lane().isFloating()
        && value.usesAny(changing);
  }

  @Override
  protected Expr rewrite(Apply source, List<Expr> args) {
    Expr most = isCast(source) ? magnitude(source.arg(0)) : null;
    Expr safe = most == null ? Const.FALSE : Exprs.lt(most, Const.floating(most.type(), 1 << 30));
    if (safe.equals(Const.FALSE) || request.refutes(safe)) {
      return super.rewrite(source, args);
    }
    precondition = Exprs.and(precondition, safe);
    return Exprs.apply(Op.TRUNCATE, Prim.INT, args);
  }

  private @Nullable Expr magnitude(Expr value) {
    if (!value.usesAny(changing)) {
      return Exprs.of(Op.ABS, value);
    }
    Optional<Expr> known = magnitudes.get(value);
    if (known == null) {
      known = Optional.ofNullable(value instanceof Apply apply ? operation(apply) : null);
      magnitudes.put(value, known);
    }
    return known.orElse(null);
  }

  private @Nullable Expr operation(Apply apply) {
    Prim type = apply.type().lane();
    Expr last = apply.arg(apply.args().size() - 1);
    if (apply.is(Op.CONVERT) && !last.type().lane().isFloating()) {
      Interval range = intervals.of(last);
      // A full int leaves no room, and would only send the loop to scalar code.
      boolean small = -1 << 24 <= range.min() && range.max() <= 1 << 24;
      return small ? Const.floating(type, (double) Math.max(-range.min(), range.max())) : null;
    }
    if (!last.type().lane().isFloating()) {
      return null;
    }
    Expr a = magnitude(apply.arg(apply.is(Op.SELECT) ? 1 : 0));
    Expr b = magnitude(last);
    if (a == null || b == null) {
      return null;
    }
    return switch (apply.op()) {
      case CONVERT -> Exprs.convert(a, type);
      case NEG, ABS -> a;
      case ADD, SUB -> Exprs.add(a, b);
      case MUL -> Exprs.mul(a, b);
      case DIV -> last.usesAny(changing) ? null : Exprs.of(Op.DIV, a, b);
      case MIN, MAX, SELECT -> Exprs.max(a, b);
      default -> null;
    };
  }
}
