package dev.loopopt.plan;

import dev.loopopt.analysis.JdkCalls;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.support.Copies;
import dev.loopopt.support.NewArrays;
import dev.loopopt.transform.Helpers;
import dev.loopopt.transform.Hoist;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Copies what a nest reads from the objects in an array into columns, in front of the nest.
 *
 * <pre>
 * for (i) for (k) f(points[i].weight, points[i].position[k]);
 * for (i) { weights[i] = points[i].weight; rows[i] = points[i].position; }
 * for (i) for (k) f(weights[i], rows[i][k]);
 * </pre>
 *
 * The copying stops at the first object that fails a check, such as a null or one of another class,
 * and the nest hands back when it gets there. No kernel writes such a field or array.
 */
final class Gather extends Cloner {
  /** The planner interprets the copying once, and each run repeats it. */
  private static final int MAX_OBJECTS = 1 << 15;

  private static final double CYCLES_PER_COLUMN = 60;
  private static final double CYCLES_PER_READ = 2;

  private final Expr objects;
  private final Prelude prelude;
  private final Var position = new Var(Prim.INT, "i");
  private final Builder visit = new Builder();
  private final Var element;

  /** Turns what the nest reads from any element into what {@link #visit} reads from its own. */
  private final Cloner inVisit = new Cloner();

  private final Map<List<Object>, Expr> reads = new HashMap<>();
  private final Set<Expr> checked = new HashSet<>();

  /** For each object that the nest reaches, the load of the element that it started from. */
  private final Map<Var, Stmt.Load> origins = new HashMap<>();

  /** By the value in {@link #visit}. */
  private final Map<Expr, Var> columns = new LinkedHashMap<>();

  /** Of objects to arrays of numbers, as generic code makes them. */
  private final List<Expr> casts = new ArrayList<>();

  private final Var count = new Var(Prim.INT, "count");

  private Gather(Expr objects, Prelude prelude) {
    this.objects = objects;
    this.prelude = prelude;
    this.element = visit.load(objects, position);
  }

  /** The body without the loads of objects that columns can stand for. */
  static Body run(Body body, Prelude prelude) {
    Set<Expr> arrays = new LinkedHashSet<>();
    for (Stmt.Load load : Walk.all(body, Stmt.Load.class)) {
      if (load.type() instanceof Type.Instance && prelude.isInvariant(load.array())) {
        arrays.add(load.array());
      }
    }
    // A single loop would only read every object twice.
    if (Walk.all(body, Loop.class).size() < 2 || writesFieldsInLoop(body)) {
      return body;
    }
    Body result = body;
    for (Expr objects : arrays) {
      Expr few = Exprs.le(Exprs.length(objects), Const.of(MAX_OBJECTS));
      if (prelude.assumeIfSeen(few, "there are few enough objects")) {
        result = new Gather(objects, prelude).rewrite(result);
      }
    }
    return result;
  }

  private static boolean writesFieldsInLoop(Body body) {
    return Walk.has(Walk.all(body, Loop.class).get(0).body(), Stmt.PutField.class);
  }

  private Body rewrite(Body body) {
    for (Expr value : Walk.expressions(Walk.roots(body))) {
      if (value.is(Op.AS) && fitsColumn(value.type())) {
        casts.add(value);
      }
    }
    Body result = body(body);
    if (!Collections.disjoint(Walk.used(result), origins.keySet())) {
      return body;
    }
    Stmt.Call copying = Outline.of(copying(), "gather", Routine.Backend.BYTECODE);
    List<Var> results = new ArrayList<>(List.of(count));
    results.addAll(columns.values());
    prelude.compute(new Stmt.Call(results, copying.callee(), copying.args(), 0));
    long length = prelude.observed(Exprs.length(objects)).orElseThrow();
    prelude.charge(
        CYCLES_PER_COLUMN * results.size()
            + CYCLES_PER_READ * (double) length * (1 + reads.size()));
    return result;
  }

  @Override
  public void statement(Stmt source, Builder out) {
    if (source instanceof Stmt.Load load
        && load.array().equals(objects)
        && Const.is(load.when(), 1)) {
      out.add(
          new Stmt.Check(
              Exprs.lt(expr(load.index()), count),
              Stmt.Check.Reason.THROW,
              "the objects in " + objects,
              load.line()));
      inVisit.bind(load.result(), element);
      reach(load.result(), load, out);
    } else if (source instanceof Stmt.Check check) {
      for (Expr part : Exprs.conjuncts(check.condition())) {
        if (originOf(part) != null) {
          require(inVisit.expr(part));
        } else {
          out.add(check.with(expr(part)));
        }
      }
    } else {
      Stmt.Load origin = isRead(source) ? originOf(source.operands().get(0)) : null;
      if (origin == null) {
        super.statement(source, out);
      } else {
        read(source);
        reach(source.results().get(0), origin, out);
      }
    }
  }

  private static boolean isRead(Stmt statement) {
    return (statement instanceof Stmt.GetField get && get.object() != null)
        || (statement instanceof Stmt.Call call && JdkCalls.isPlainGetter(call.callee()));
  }

  /** The one element on which the value depends, if it depends on nothing else that varies. */
  private Stmt.@Nullable Load originOf(Expr value) {
    Stmt.Load found = null;
    for (Var variable : value.vars()) {
      if (!prelude.isInvariant(variable)) {
        Stmt.Load origin = origins.get(variable);
        if (origin == null || (found != null && !found.equals(origin))) {
          return null;
        }
        found = origin;
      }
    }
    return found;
  }

  private void read(Stmt source) {
    Stmt read = inVisit.copy(source);
    Object member = read instanceof Stmt.GetField get ? get.field() : ((Stmt.Call) read).callee();
    List<Object> key = List.of(member, read.operands());
    if (!reads.containsKey(key)) {
      require(Hoist.isSafe(read, prelude));
      reads.put(key, visit.add(read).get(0));
    }
    inVisit.bind(source.results().get(0), Objects.requireNonNull(reads.get(key)));
  }

  private void require(Expr condition) {
    if (checked.add(condition)) {
      visit.add(new Stmt.Break(Exprs.not(condition), List.of(position), 0));
    }
  }

  /** Follows an object further, or replaces a number or an array by a load from its column. */
  private void reach(Var value, Stmt.Load origin, Builder out) {
    if (!(value.type() instanceof Type.Instance) && fitsColumn(value.type())) {
      bind(value, fromColumn(value, origin, out));
      return;
    }
    origins.put(value, origin);
    for (Expr cast : casts) {
      if (cast.arg(0).equals(value)) {
        bind(cast, fromColumn(cast, origin, out));
      }
    }
  }

  private static boolean fitsColumn(Type type) {
    return (type instanceof Type.Array array ? array.element() : type) instanceof Prim;
  }

  private Expr fromColumn(Expr value, Stmt.Load origin, Builder out) {
    Expr own = inVisit.expr(value);
    if (own.type().isReference()) {
      require(Exprs.notNull(own));
    }
    Var column =
        columns.computeIfAbsent(
            own,
            key ->
                new Var(
                    new Type.Array(key.type()),
                    value instanceof Var named ? named.name() : "rows"));
    Expr index = expr(origin.index());
    out.add(
        new Stmt.Check(
            Exprs.inBounds(column, index),
            Stmt.Check.Reason.THROW,
            "the objects in " + objects,
            origin.line()));
    return out.load(column, index);
  }

  /** Yields the number of objects that passed the checks, then the columns. */
  private Body copying() {
    Builder out = new Builder();
    List<Expr> arrays = new ArrayList<>();
    Expr end = Exprs.length(objects);
    for (Expr value : columns.keySet()) {
      Type.Array type = new Type.Array(value.type());
      Expr descriptor = Const.of(type.leaf().lane().javaClass().descriptorString().charAt(0));
      Stmt.Call allocation =
          value.type().isReference()
              ? Helpers.call(Copies.class, "rows", descriptor, Exprs.length(objects))
              : Helpers.call(
                  NewArrays.class, "allocate", descriptor, Exprs.length(objects), Const.of(0));
      Expr array = out.let("column", Exprs.apply(Op.AS, type, out.add(allocation).get(0)));
      arrays.add(array);
      end = Exprs.min(end, Exprs.length(array));
      visit.store(array, position, value);
    }
    Var passed = count.fresh();
    Loop.Range range = new Loop.Range(position, Const.of(0), end, 1);
    Body step = visit.build(List.of(Exprs.add(position, 1)));
    out.add(
        new Loop(List.of(passed), range, List.of(count.fresh()), List.of(Const.of(0)), step, 0));
    List<Expr> yields = new ArrayList<>(List.of(passed));
    for (Expr array : arrays) {
      yields.add(
          Exprs.elementType(array).isReference()
              ? Exprs.apply(
                  Op.AS,
                  array.type(),
                  out.add(Helpers.call(Copies.class, "prefix", array, passed)).get(0))
              : array);
    }
    return out.build(yields);
  }
}
