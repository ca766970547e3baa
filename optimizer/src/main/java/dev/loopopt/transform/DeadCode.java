package dev.loopopt.transform;

import static dev.loopopt.transform.Bodies.pick;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Removes statements, results and carried variables that nothing needs, and overwritten stores. */
final class DeadCode {
  private final Addresses addresses;
  private final Set<Expr> live = new HashSet<>();

  private DeadCode(Addresses addresses) {
    this.addresses = addresses;
  }

  static Body remove(Body body, Addresses addresses) {
    DeadCode pass = new DeadCode(addresses);
    pass.use(body.yields());
    int before;
    do {
      before = pass.live.size();
      pass.mark(body, List.of());
    } while (pass.live.size() > before);
    return new Body(pass.sweep(body, List.of()), body.yields());
  }

  private void use(List<Expr> exprs) {
    for (Expr expr : exprs) {
      if (live.add(expr)) {
        use(expr.args());
      }
    }
  }

  /** {@code slots} are the positions of the enclosing loop's variables that are needed. */
  private void mark(Body body, List<Integer> slots) {
    for (int i = body.statements().size() - 1; i >= 0; i--) {
      Stmt statement = body.statements().get(i);
      if (statement instanceof Stmt.Break exit) {
        use(List.of(exit.condition()));
        use(pick(exit.values(), slots));
      } else if (isNeeded(statement)) {
        List<Integer> inner = liveSlots(statement);
        for (Body nested : statement.bodies()) {
          use(pick(nested.yields(), inner));
          mark(nested, inner);
        }
        use(
            statement instanceof Loop loop
                ? loop.startingAt(pick(loop.inits(), inner)).operands()
                : statement.operands());
      }
    }
  }

  private List<Integer> liveSlots(Stmt statement) {
    List<Integer> slots = new ArrayList<>();
    List<Var> results = statement.results();
    for (int i = 0; i < results.size(); i++) {
      if (live.contains(results.get(i))
          || (statement instanceof Loop loop && live.contains(loop.carried().get(i)))) {
        slots.add(i);
      }
    }
    return slots;
  }

  private boolean isNeeded(Stmt statement) {
    return !Collections.disjoint(live, statement.results()) || hasEffect(statement);
  }

  /** A loop that is not counted may never end, and Java keeps such a loop. */
  private static boolean hasEffect(Stmt statement) {
    for (Body body : statement.bodies()) {
      for (Stmt inner : body.statements()) {
        if (hasEffect(inner)) {
          return true;
        }
      }
    }
    return statement instanceof Stmt.Store
        || statement instanceof Stmt.PutField
        || statement instanceof Stmt.Check
        || (statement instanceof Loop loop && !loop.isCounted())
        || Bodies.isOpaque(statement);
  }

  private List<Stmt> sweep(Body body, List<Integer> slots) {
    List<Stmt> kept = new ArrayList<>();
    List<Stmt.Store> later = new ArrayList<>();
    for (int i = body.statements().size() - 1; i >= 0; i--) {
      Stmt statement = body.statements().get(i);
      if (statement instanceof Stmt.Break exit) {
        later.clear();
        kept.add(new Stmt.Break(exit.condition(), pick(exit.values(), slots), exit.line()));
      } else if (isNeeded(statement) && !isOverwritten(statement, later)) {
        kept.add(trim(statement));
      }
    }
    Collections.reverse(kept);
    return kept;
  }

  /** Also updates {@code later}: the stores that are sure to follow before anything can look. */
  private boolean isOverwritten(Stmt statement, List<Stmt.Store> later) {
    if (statement instanceof Stmt.Store store) {
      for (Stmt.Store next : later) {
        boolean covers = Const.is(next.when(), 1) || next.when().equals(store.when());
        if (covers && addresses.same(store, next)) {
          return true;
        }
      }
      later.add(store);
    } else if (statement instanceof Stmt.Load load) {
      for (int i = later.size() - 1; i >= 0; i--) {
        if (addresses.mayOverlap(load, later.get(i))) {
          later.remove(i);
        }
      }
    } else if (!(statement instanceof Stmt.Let || statement instanceof Stmt.GetField)) {
      later.clear();
    }
    return false;
  }

  private Stmt trim(Stmt statement) {
    if (statement.bodies().isEmpty()) {
      return statement;
    }
    List<Integer> slots = liveSlots(statement);
    List<Var> results = pick(statement.results(), slots);
    List<Body> bodies = new ArrayList<>();
    for (Body body : statement.bodies()) {
      bodies.add(new Body(sweep(body, slots), pick(body.yields(), slots)));
    }
    if (statement instanceof Loop loop) {
      List<Var> carried = pick(loop.carried(), slots);
      return new Loop(
          results, loop.range(), carried, pick(loop.inits(), slots), bodies.get(0), loop.line());
    }
    Expr condition = ((Stmt.If) statement).condition();
    return new Stmt.If(results, condition, bodies.get(0), bodies.get(1), statement.line());
  }
}
