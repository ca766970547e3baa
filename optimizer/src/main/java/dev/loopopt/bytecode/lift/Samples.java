package dev.loopopt.bytecode.lift;

import dev.loopopt.analysis.JdkCalls;
import dev.loopopt.bytecode.lift.structure.Graph;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.Interpreter;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.plan.Environment;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Typical values of references, worked out on demand from the live arguments: loop variables are at
 * their start, and an index that misses counts as the first element. They are only guesses, so
 * whatever relies on one needs a check.
 */
final class Samples {
  private static final int MAX_ELEMENTS_TRIED = 16;

  private final Graph graph;
  private final Interpreter values;
  private final boolean isLive;
  private final Set<Var> tried = new HashSet<>();

  Samples(Graph graph, List<Var> params, Environment.@Nullable Live live) {
    this.graph = graph;
    isLive = live != null;
    values = new Interpreter(live == null ? null : live.members());
    if (live != null) {
      values.bind(params, live.arguments());
    }
  }

  /** A value, boxed; null if it is null or unknown. */
  @Nullable Object of(Expr expr) {
    if (!isLive) {
      return null;
    }
    for (Var variable : expr.vars()) {
      if (!values.canEvaluate(variable) && tried.add(variable)) {
        Object sample = find(variable);
        if (sample != null) {
          values.bind(variable, sample);
        }
      }
    }
    return values.canEvaluate(expr) ? values.evaluate(expr) : null;
  }

  /** The value of a static field of an initialized class, or of an object's field. */
  @Nullable Object read(FieldRef field, @Nullable Object object) {
    Var holder = new Var(field.owner(), "object");
    Class<?> owner = field.owner().loaded();
    if (!isLive || owner == null || !(field.isStatic() || owner.isInstance(object))) {
      return null;
    }
    Var result = new Var(field.type(), field.name());
    values
        .bind(holder, object)
        .execute(new Stmt.GetField(result, field, field.isStatic() ? null : holder, 0));
    return values.evaluate(result);
  }

  private @Nullable Object find(Var variable) {
    Stmt definition = graph.definition(variable);
    if (definition instanceof Stmt.GetField get) {
      Expr object = get.object();
      return read(get.field(), object == null ? null : of(object));
    } else if (definition instanceof Stmt.Load load) {
      Object array = of(load.array());
      Object near = element(array, of(load.index()));
      return near != null ? near : element(array, 0);
    } else if (definition instanceof Stmt.Call call && call.callee() == JdkCalls.LIST_ELEMENTS) {
      return of(call.args().get(0)) instanceof ArrayList<?> list
              && list.getClass() == ArrayList.class
          ? list.toArray()
          : null;
    }
    for (Expr source : graph.sources(variable)) {
      Object sample = of(source);
      if (sample != null) {
        return sample;
      }
    }
    return null;
  }

  private static @Nullable Object element(@Nullable Object array, @Nullable Object index) {
    int length = array == null ? 0 : Array.getLength(array);
    int first = index instanceof Integer at && at >= 0 && at < length ? at : 0;
    for (int i = 0; i < Math.min(length, MAX_ELEMENTS_TRIED); i++) {
      Object element = Array.get(array, (first + i) % length);
      if (element != null) {
        return element;
      }
    }
    return null;
  }
}
