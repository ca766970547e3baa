package dev.loopopt.plan;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The chains of dependences that run from one iteration of an innermost loop to the next. */
final class Recurrences {
  private static final double UNREACHED = Double.NEGATIVE_INFINITY;
  private static final double LOAD_LATENCY = 5;

  private final Map<Expr, Double> ready = new HashMap<>();

  private Recurrences(Var start, Body body) {
    ready.put(start, 0.0);
    follow(body);
  }

  /** The cycles that the longest one takes per iteration. */
  static double latency(Loop loop) {
    double longest = 0;
    for (int i = 0; i < loop.carried().size(); i++) {
      Recurrences chain = new Recurrences(loop.carried().get(i), loop.body());
      longest = Math.max(longest, chain.of(loop.body().yields().get(i)));
    }
    return Math.max(longest, throughMemory(loop));
  }

  /** As {@link #latency}, for loads of what the previous iteration stored. */
  static double throughMemory(Loop loop) {
    double longest = 0;
    List<Stmt.Store> stores = loop.isCounted() ? Walk.all(loop, Stmt.Store.class) : List.of();
    for (Stmt.Store store : stores) {
      Expr previous = Exprs.add(loop.index(), -loop.counted().step());
      Cloner before = new Cloner().bind(loop.index(), previous);
      Expr array = before.expr(store.array());
      Polynomial index = Polynomial.of(before.expr(store.index()));
      for (Stmt.Load load : Walk.all(loop, Stmt.Load.class)) {
        if (load.array().equals(array) && Polynomial.of(load.index()).equals(index)) {
          double chain = new Recurrences(load.result(), loop.body()).of(store.value());
          longest = Math.max(longest, chain + OpCosts.STORE_TO_LOAD);
        }
      }
    }
    return longest;
  }

  private void follow(Body body) {
    for (Stmt statement : body.statements()) {
      if (statement instanceof Stmt.Load load) {
        ready.putIfAbsent(load.result(), of(load.index()) + LOAD_LATENCY);
      } else if (statement instanceof Stmt.If branch) {
        follow(branch.then());
        follow(branch.otherwise());
        for (int i = 0; i < branch.results().size(); i++) {
          double either =
              Math.max(of(branch.then().yields().get(i)), of(branch.otherwise().yields().get(i)));
          ready.put(branch.results().get(i), either);
        }
      }
    }
  }

  private double of(Expr value) {
    Double known = ready.get(value);
    if (known != null || !(value instanceof Apply apply)) {
      return known == null ? UNREACHED : known;
    }
    double latest = UNREACHED;
    for (Expr arg : apply.args()) {
      latest = Math.max(latest, of(arg));
    }
    latest += OpCosts.latency(apply);
    ready.put(value, latest);
    return latest;
  }
}
