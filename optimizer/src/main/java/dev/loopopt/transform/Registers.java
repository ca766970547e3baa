package dev.loopopt.transform;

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
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.List;
import java.util.function.Predicate;

/** Keeps one memory location in a carried value throughout a loop. */
final class Registers {
  private final Predicate<Stmt> touches;

  private Registers(Predicate<Stmt> touches) {
    this.touches = touches;
  }

  /**
   * Appends the loop without the reads and writes that {@code touches} selects.
   *
   * @return the loop's results, then the location's last value
   */
  static List<Expr> promote(Loop loop, Predicate<Stmt> touches, Expr initial, Builder out) {
    return promote(loop, List.of(touches), List.of(initial), out);
  }

  /** The same for several locations, whose last values follow the loop's results in this order. */
  static List<Expr> promote(
      Loop loop, List<Predicate<Stmt>> touches, List<Expr> initial, Builder out) {
    Body threaded = Body.of(loop);
    for (int i = 0; i < touches.size(); i++) {
      threaded = new Registers(touches.get(i)).thread(threaded, initial.get(i), false);
    }
    return Cloner.droppingLets().inline(threaded, out);
  }

  /** Whether two values differ in any bit, which only a store can have caused. */
  static Expr differ(Expr a, Expr b) {
    Prim bits = a.type().lane().asBits();
    return Exprs.ne(Exprs.apply(Op.REINTERPRET, bits, a), Exprs.apply(Op.REINTERPRET, bits, b));
  }

  /** The body with the location's value as one more yield, and in its breaks if it is carried. */
  private Body thread(Body body, Expr initial, boolean carried) {
    Builder out = new Builder();
    Expr current = initial;
    for (Stmt statement : body.statements()) {
      if (statement instanceof Stmt.Break exit && carried) {
        out.add(new Stmt.Break(exit.condition(), Ranges.plus(exit.values(), current), exit.line()));
      } else if (touches.test(statement)) {
        current = access(statement, current, out);
      } else if (Walk.all(statement, Stmt.class).stream().anyMatch(touches)) {
        Var after = new Var(current.type(), "kept");
        out.add(threadThrough(statement, current, after));
        current = after;
      } else {
        out.add(statement);
      }
    }
    return out.build(Ranges.plus(body.yields(), current));
  }

  private Stmt threadThrough(Stmt statement, Expr current, Var after) {
    List<Var> results = Ranges.plus(statement.results(), after);
    if (statement instanceof Stmt.If branch) {
      Body then = thread(branch.then(), current, false);
      Body otherwise = thread(branch.otherwise(), current, false);
      return new Stmt.If(results, branch.condition(), then, otherwise, branch.line());
    }
    Loop loop = (Loop) statement;
    Var kept = after.fresh();
    return new Loop(
        results,
        loop.range(),
        Ranges.plus(loop.carried(), kept),
        Ranges.plus(loop.inits(), current),
        thread(loop.body(), kept, true),
        loop.line());
  }

  private static Expr access(Stmt statement, Expr current, Builder out) {
    Expr when = statement instanceof Stmt.Access access ? access.when() : Const.TRUE;
    if (statement instanceof Stmt.PutField put) {
      return put.value();
    }
    if (statement instanceof Stmt.Store store) {
      return Exprs.select(when, store.value(), current);
    }
    Expr value = Exprs.select(when, current, Const.zero(current.type()));
    out.add(new Stmt.Let(statement.results().get(0), value));
    return current;
  }
}
