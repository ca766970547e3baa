package dev.loopopt.transform;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tidies a body: folds what is known about conditions and memory, turns branches without statements
 * into selects, drops loops of no or one iteration and variables that never change, then removes
 * {@link DeadCode}. The result has fresh variables, except for the free ones.
 *
 * <p>An arm that is sure to fail a check becomes a check in front of its branch. The arm's effects
 * go with it, since the original code runs that iteration again.
 */
public final class Simplify {
  private static final int MAX_ROUNDS = 6;

  private final Aliasing aliasing;
  private final Addresses addresses;
  private final Cloner names = new Cloner();
  private final KnownConditions conditions = new KnownConditions();
  private KnownMemory memory;
  private int loopDepth;
  private boolean again;

  private Simplify(Aliasing aliasing, Addresses addresses) {
    this.aliasing = aliasing;
    this.addresses = addresses;
    this.memory = new KnownMemory(addresses);
  }

  public static Body run(Body body, Aliasing aliasing) {
    Addresses addresses = new Addresses();
    if (aliasing == Aliasing.DISTINCT) {
      for (Var free : Walk.free(body)) {
        addresses.markDistinct(free);
      }
    }
    Body current = body;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      Simplify pass = new Simplify(aliasing, addresses);
      Builder out = new Builder();
      Body folded = out.build(pass.inline(current, out));
      current = DeadCode.remove(folded, addresses);
      if (!pass.again && weight(current) == weight(folded)) {
        break;
      }
    }
    return current;
  }

  private static int weight(Body body) {
    int weight = 0;
    for (Stmt statement : Walk.all(body, Stmt.class)) {
      weight += 1 + statement.results().size();
    }
    return weight;
  }

  private Expr expr(Expr source) {
    return conditions.fold(names.expr(source));
  }

  private List<Expr> exprs(List<Expr> sources) {
    return conditions.fold(names.exprs(sources));
  }

  /** Returns the yields, or the values of a break that is always taken. */
  private List<Expr> inline(Body body, Builder out) {
    for (Stmt statement : body.statements()) {
      if (statement instanceof Stmt.Break exit) {
        Expr condition = expr(exit.condition());
        if (!Const.is(condition, 0)) {
          out.add(new Stmt.Break(condition, exprs(exit.values()), exit.line()));
          conditions.assume(condition, false);
        }
        if (Const.is(condition, 1)) {
          return exprs(exit.values());
        }
      } else if (statement instanceof Stmt.If branch) {
        branch(branch, out);
      } else if (statement instanceof Loop loop) {
        loop(loop, out);
      } else if (statement instanceof Stmt.Check check) {
        check(check, expr(check.condition()), out);
      } else if (statement instanceof Stmt.Access access) {
        access(access, out);
      } else {
        plain(statement, out);
      }
    }
    return exprs(body.yields());
  }

  private void check(Stmt.Check check, Expr condition, Builder out) {
    if (!Const.is(condition, 1)) {
      out.add(check.with(condition));
      conditions.assume(condition, true);
    }
  }

  private void access(Stmt.Access source, Builder out) {
    Expr when = expr(source.when());
    if (source instanceof Stmt.Store store) {
      if (!Const.is(when, 0)) {
        Stmt.Store copy =
            new Stmt.Store(
                expr(store.array()), expr(store.index()), expr(store.value()), when, store.line());
        memory.write(copy);
        out.add(copy);
      }
    } else if (source instanceof Stmt.Load load) {
      Var result = load.result().fresh();
      Stmt.Load copy =
          new Stmt.Load(result, expr(load.array()), expr(load.index()), when, load.line());
      Expr known = Const.is(when, 0) ? Const.zero(load.type()) : memory.read(copy);
      names.bind(load.result(), known == null ? out.add(copy).get(0) : known);
    }
  }

  private void plain(Stmt source, Builder out) {
    Stmt copy = names.copy(source);
    Expr known = null;
    if (copy instanceof Stmt.Let let) {
      known = let.value().args().isEmpty() ? let.value() : null;
    } else if (copy instanceof Stmt.GetField get) {
      known = memory.read(get);
      if (aliasing == Aliasing.DISTINCT && loopDepth == 0) {
        addresses.markDistinct(get.result());
      }
    } else if (copy instanceof Stmt.PutField put) {
      memory.write(put);
    } else {
      memory.forgetAll();
    }
    if (known == null) {
      out.add(copy);
    } else {
      names.bind(source.results().get(0), known);
    }
  }

  /** Simplifies a body that runs only where the given conditions hold. */
  private Body nested(Body body, List<Expr> given, KnownMemory start) {
    KnownMemory outer = memory;
    memory = start;
    int mark = conditions.mark();
    for (Expr condition : given) {
      conditions.assume(condition, true);
    }
    Builder out = new Builder();
    Body result = out.build(inline(body, out));
    conditions.forgetSince(mark);
    memory = outer;
    return result;
  }

  private void branch(Stmt.If source, Builder out) {
    Expr condition = expr(source.condition());
    if (condition instanceof Const constant) {
      Body taken = constant.bits() != 0 ? source.then() : source.otherwise();
      names.bind(source.results(), inline(taken, out));
      return;
    }
    KnownMemory afterThen = memory.copy();
    KnownMemory afterOtherwise = memory.copy();
    Body then = nested(source.then(), List.of(condition), afterThen);
    Body otherwise = nested(source.otherwise(), List.of(Exprs.not(condition)), afterOtherwise);
    Stmt.Check thenFails = certainFailure(then);
    Stmt.Check failure = thenFails != null ? thenFails : certainFailure(otherwise);
    if (failure != null) {
      check(failure, thenFails != null ? Exprs.not(condition) : condition, out);
      names.bind(source.results(), out.addAll(thenFails != null ? otherwise : then));
      memory = thenFails != null ? afterOtherwise : afterThen;
      again = true;
      return;
    }
    memory.retain(afterThen);
    memory.retain(afterOtherwise);
    boolean empty = then.statements().isEmpty() && otherwise.statements().isEmpty();
    List<Var> results = names.define(source.results());
    for (int i = 0; i < results.size(); i++) {
      Expr a = then.yields().get(i);
      Expr b = otherwise.yields().get(i);
      boolean cheap =
          a.equals(b) || a.type() == Prim.BOOL || (a instanceof Const && b instanceof Const);
      if (empty || (cheap && isOutside(a, then) && isOutside(b, otherwise))) {
        names.bind(source.results().get(i), Bodies.choose(results.get(i).type(), condition, a, b));
      }
    }
    if (!empty) {
      out.add(new Stmt.If(results, condition, then, otherwise, source.line()));
    }
  }

  private static Stmt.@Nullable Check certainFailure(Body arm) {
    for (Stmt statement : arm.statements()) {
      if (statement instanceof Stmt.Check check && Const.is(check.condition(), 0)) {
        return check;
      }
    }
    return null;
  }

  private static boolean isOutside(Expr value, Body arm) {
    for (Stmt statement : arm.statements()) {
      if (value.usesAny(statement.results())) {
        return false;
      }
    }
    return true;
  }

  private void loop(Loop source, Builder out) {
    List<Expr> inits = exprs(source.inits());
    Loop.Range range = source.range();
    List<Expr> given = List.of();
    if (range != null) {
      Expr from = expr(range.from());
      Expr to = expr(range.to());
      Integer span = addresses.distance(to, from);
      Expr enters = conditions.fold(Exprs.lt(from, to));
      if (Const.is(enters, 0) || (span != null && span <= 0 && !Const.is(enters, 1))) {
        names.bind(source.results(), inits);
        return;
      }
      boolean once = span != null && span > 0 && span <= range.step();
      if (once && !source.hasBreak() && !catchesChecks(source)) {
        names.bind(range.index(), from).bind(source.carried(), inits);
        names.bind(source.results(), inline(source.body(), out));
        return;
      }
      range = new Loop.Range(names.define(range.index()), from, to, range.step());
      given = List.of(Exprs.le(from, range.index()), Exprs.lt(range.index(), to));
    }
    List<Var> carried = names.define(source.carried());
    List<Integer> slots = CarriedVariables.bindRedundant(source, inits, names);
    forgetWrites(source);
    loopDepth++;
    Body body = nested(source.body(), given, memory.copy());
    loopDepth--;
    List<Var> results = names.define(source.results());
    Loop loop = new Loop(results, range, carried, inits, body, source.line());
    for (int i = 0; i < results.size(); i++) {
      int twin = CarriedVariables.twin(loop, i);
      if (CarriedVariables.isConstant(loop, i) || twin < i) {
        again |= slots.contains(i);
        if (CarriedVariables.isResultRedundant(loop, i)) {
          names.bind(source.results().get(i), twin < i ? results.get(twin) : inits.get(i));
        }
      }
    }
    if (leavesAtOnce(loop)) {
      List<Stmt> prefix = body.statements().subList(0, body.statements().size() - 1);
      Body only = new Cloner().bind(carried, inits).body(new Body(prefix, body.yields()));
      names.bind(source.results(), out.addAll(only));
      again = true;
    } else {
      out.add(loop);
    }
  }

  /** Whether the loop is where failed checks end up, so that it must stay a loop. */
  private boolean catchesChecks(Loop loop) {
    return loopDepth == 0 && Walk.has(loop.body(), Stmt.Check.class);
  }

  private boolean leavesAtOnce(Loop loop) {
    for (Stmt statement : loop.body().statements()) {
      if (statement instanceof Stmt.Break exit) {
        return Const.is(exit.condition(), 1) && !loop.isCounted() && !catchesChecks(loop);
      }
    }
    return false;
  }

  private void forgetWrites(Loop source) {
    for (Stmt statement :
        memory.isEmpty() ? List.<Stmt>of() : Walk.all(source.body(), Stmt.class)) {
      if (statement instanceof Stmt.Store) {
        memory.forget((Stmt.Store) names.copy(statement));
      } else if (statement instanceof Stmt.PutField put) {
        memory.forget(put.field());
      } else if (Bodies.isOpaque(statement)) {
        memory.forgetAll();
      }
    }
  }
}
