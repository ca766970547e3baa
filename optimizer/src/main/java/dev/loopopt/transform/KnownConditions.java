package dev.loopopt.transform;

import static dev.loopopt.ir.Exprs.eq;
import static dev.loopopt.ir.Exprs.le;
import static dev.loopopt.ir.Exprs.lt;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The conditions that hold at one place in a walk through a body. */
final class KnownConditions {
  private final Map<Expr, Expr> known = new HashMap<>();
  private final List<Expr> order = new ArrayList<>();
  private final Map<Expr, Boolean> conditional = new HashMap<>();
  private final Map<Expr, Expr> folded = new HashMap<>();

  /** A point to go back to with {@link #forgetSince}. */
  int mark() {
    return order.size();
  }

  void forgetSince(int mark) {
    while (order.size() > mark) {
      known.remove(order.remove(order.size() - 1));
      folded.clear();
    }
  }

  void assume(Expr condition, boolean holds) {
    if (condition instanceof Const || !record(condition, holds)) {
      return;
    }
    if (condition.is(Op.NOT)) {
      assume(condition.arg(0), !holds);
    } else if (condition.is(holds ? Op.AND : Op.OR)) {
      assume(condition.arg(0), holds);
      assume(condition.arg(1), holds);
    } else if (condition.is(Op.EQ)) {
      record(eq(condition.arg(1), condition.arg(0)), holds);
    } else if (condition.is(Op.LT) || condition.is(Op.LE)) {
      assumeOrder(condition, holds);
    }
  }

  private void assumeOrder(Expr comparison, boolean holds) {
    Expr a = comparison.arg(0);
    Expr b = comparison.arg(1);
    if (a.type().lane().isInteger()) {
      assume(Exprs.not(comparison), !holds);
    }
    if (holds && comparison.is(Op.LT)) {
      record(le(a, b), true);
      record(lt(b, a), false);
      assume(eq(a, b), false);
    }
  }

  private boolean record(Expr condition, boolean holds) {
    boolean isNew = known.putIfAbsent(condition, holds ? Const.TRUE : Const.FALSE) == null;
    if (isNew) {
      order.add(condition);
      folded.clear();
    }
    return isNew;
  }

  /** {@code expr} with each known condition in it replaced by its value. */
  Expr fold(Expr expr) {
    if (order.isEmpty() || !hasCondition(expr)) {
      return expr;
    }
    Expr result = known.getOrDefault(expr, folded.get(expr));
    if (result == null) {
      result = expr;
      List<Expr> args = fold(expr.args());
      if (expr instanceof Apply apply && !args.equals(apply.args())) {
        Expr simpler = Exprs.apply(apply.op(), apply.type(), args);
        result = known.getOrDefault(simpler, simpler);
      }
      folded.put(expr, result);
    }
    return result;
  }

  List<Expr> fold(List<Expr> exprs) {
    List<Expr> result = new ArrayList<>(exprs.size());
    for (Expr expr : exprs) {
      result.add(fold(expr));
    }
    return result;
  }

  private boolean hasCondition(Expr expr) {
    if (expr.type() == Prim.BOOL || !(expr instanceof Apply)) {
      return expr.type() == Prim.BOOL;
    }
    Boolean found = conditional.get(expr);
    if (found == null) {
      found = false;
      for (Expr arg : expr.args()) {
        found = found || hasCondition(arg);
      }
      conditional.put(expr, found);
    }
    return found;
  }
}
