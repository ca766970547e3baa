package dev.loopopt.ir;

import static dev.loopopt.ir.Values.lanes;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs IR: the meaning that every pass and back end must keep. Scalars come and go boxed, and a
 * vector as a {@code long[]} of its lanes in the encoding of {@link Const#bits}.
 *
 * <p>A {@link Stmt.Check} that fails inside a loop ends the outermost loop, whose results are then
 * its carried values at the start of that iteration; effects are not undone. One that fails outside
 * every loop throws {@link CheckFailed}. An access out of range is a fault in the IR, and throws
 * {@link IllegalStateException}.
 */
public final class Interpreter {
  /** A check failed outside every loop. */
  public static final class CheckFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    private CheckFailed(Stmt.Check check) {
      super(check.detail(), null, false, false);
    }
  }

  /** The budget of statements and iterations is used up. */
  public static final class OutOfSteps extends RuntimeException {
    private static final long serialVersionUID = 1;

    private OutOfSteps() {
      super("out of steps", null, false, false);
    }
  }

  private final Map<Var, @Nullable Object> variables = new IdentityHashMap<>();
  private final @Nullable Members members;
  private long steps = Long.MAX_VALUE;
  private int loopDepth;
  private Stmt.@Nullable Check failedCheck;

  /** {@code members} may be null for code that names no field or method. */
  public Interpreter(@Nullable Members members) {
    this.members = members;
  }

  public static List<@Nullable Object> run(
      Routine routine, List<? extends @Nullable Object> arguments, @Nullable Members members) {
    return new Interpreter(members).bind(routine.params(), arguments).run(routine.body());
  }

  /** Another interpreter that starts with the same bindings. */
  public Interpreter copy() {
    Interpreter copy = new Interpreter(members);
    copy.variables.putAll(variables);
    return copy;
  }

  /** Runs a body under the current bindings, and returns its yields. */
  public List<@Nullable Object> run(Body body) {
    return boxed(body.yields(), yields(body));
  }

  /** Allows this many more statements and iterations before {@link OutOfSteps}. */
  public Interpreter limit(long budget) {
    steps = budget;
    return this;
  }

  public Interpreter bind(Var variable, @Nullable Object boxed) {
    variables.put(variable, Values.unbox(variable.type(), boxed));
    return this;
  }

  public Interpreter bind(List<Var> targets, List<? extends @Nullable Object> boxed) {
    if (targets.size() != boxed.size()) {
      throw new IllegalArgumentException(boxed.size() + " values for " + targets);
    }
    for (int i = 0; i < targets.size(); i++) {
      bind(targets.get(i), boxed.get(i));
    }
    return this;
  }

  /** Whether every variable of {@code expr} has a value. */
  public boolean canEvaluate(Expr expr) {
    return variables.keySet().containsAll(expr.vars());
  }

  public @Nullable Object evaluate(Expr expr) {
    return Values.box(expr.type(), new Evaluator(variables).value(expr));
  }

  /** A scalar's value in the encoding of {@link Const#bits}. */
  public long bits(Expr expr) {
    return new Evaluator(variables).bits(expr);
  }

  public boolean holds(Expr condition) {
    return bits(condition) != 0;
  }

  /** The check that failed last, if any. */
  public Stmt.@Nullable Check failedCheck() {
    return failedCheck;
  }

  /** Runs one statement other than a {@link Stmt.Break}, and binds its results. */
  public void execute(Stmt statement) {
    step();
    List<@Nullable Object> operands = values(statement.operands());
    if (statement instanceof Stmt.Let let) {
      variables.put(let.result(), operands.get(0));
    } else if (statement instanceof Stmt.Access access) {
      access(access, operands);
    } else if (statement instanceof Stmt.GetField get) {
      bind(get.result(), invoke(members().getter(get.field()), get, operands));
    } else if (statement instanceof Stmt.PutField put) {
      invoke(members().setter(put.field()), put, operands);
    } else if (statement instanceof Stmt.Check check) {
      if (lanes(operands.get(0))[0] == 0) {
        failedCheck = check;
        throw new CheckFailed(check);
      }
    } else if (statement instanceof Stmt.Call call) {
      call(call, operands);
    } else if (statement instanceof Stmt.If branch) {
      boolean taken = lanes(operands.get(0))[0] != 0;
      assign(branch.results(), yields(taken ? branch.then() : branch.otherwise()));
    } else if (statement instanceof Loop loop) {
      assign(loop.results(), loop(loop, operands.subList(0, loop.inits().size())));
    } else {
      throw new IllegalStateException("a break outside a loop's body");
    }
  }

  private List<@Nullable Object> yields(Body body) {
    for (Stmt statement : body.statements()) {
      execute(statement);
    }
    return values(body.yields());
  }

  private List<@Nullable Object> loop(Loop loop, List<@Nullable Object> inits) {
    Loop.Range range = loop.range();
    long index = range == null ? 0 : bits(range.from());
    long end = range == null ? 1 : bits(range.to());
    List<@Nullable Object> carried = inits;
    loopDepth++;
    try {
      while (index < end) {
        step();
        assign(loop.carried(), carried);
        if (range != null) {
          variables.put(range.index(), new long[] {index});
          index += range.step();
        }
        for (Stmt statement : loop.body().statements()) {
          if (!(statement instanceof Stmt.Break exit)) {
            execute(statement);
          } else if (holds(exit.condition())) {
            return values(exit.values());
          }
        }
        carried = values(loop.body().yields());
      }
    } catch (CheckFailed failure) {
      if (loopDepth > 1) {
        throw failure;
      }
    } finally {
      loopDepth--;
    }
    return carried;
  }

  private void access(Stmt.Access access, List<@Nullable Object> operands) {
    Object array = operands.get(0);
    long[] index = lanes(operands.get(1));
    long[] when = lanes(operands.get(operands.size() - 1));
    if (access.type().isReference()) {
      Object loaded = null;
      if (when[0] != 0) {
        Object[] references = (Object[]) checked(access, array, index[0]);
        if (access instanceof Stmt.Store) {
          references[(int) index[0]] = operands.get(2);
        }
        loaded = references[(int) index[0]];
      }
      if (access instanceof Stmt.Load load) {
        variables.put(load.result(), loaded);
      }
      return;
    }
    Prim type = access.type().lane();
    long[] data =
        access instanceof Stmt.Store ? lanes(operands.get(2)) : new long[access.type().lanes()];
    for (int lane = 0; lane < data.length; lane++) {
      if (when[when.length == 1 ? 0 : lane] != 0) {
        long at = index.length == 1 ? index[0] + lane : index[lane];
        Object target = checked(access, array, at);
        if (access instanceof Stmt.Store) {
          Array.set(target, (int) at, Values.boxed(type, data[lane]));
        } else {
          data[lane] = Values.bits(type, Array.get(target, (int) at));
        }
      }
    }
    if (access instanceof Stmt.Load load) {
      variables.put(load.result(), data);
    }
  }

  private static Object checked(Stmt.Access access, @Nullable Object array, long index) {
    if (array == null || index < 0 || index >= Array.getLength(array)) {
      throw new IllegalStateException(
          "an unchecked access to element " + index + " of " + access.array() + " is out of range");
    }
    return array;
  }

  private void call(Stmt.Call call, List<@Nullable Object> arguments) {
    if (call.callee() instanceof Routine routine) {
      // The callee may have been outlined with the caller's own variables as its parameters.
      Map<Var, @Nullable Object> saved = new IdentityHashMap<>(variables);
      List<@Nullable Object> results;
      try {
        assign(routine.params(), arguments);
        if (routine.backend() == Routine.Backend.TEAM) {
          variables.put(routine.params().get(0), new long[] {0});
        }
        results = yields(routine.body());
      } finally {
        variables.putAll(saved);
      }
      assign(call.results(), results);
    } else if (!(call.callee() instanceof Callee.Prefetch)) {
      Object result = invoke(members().method((MethodRef) call.callee()), call, arguments);
      if (!call.results().isEmpty()) {
        bind(call.results().get(0), result);
      }
    }
  }

  private static @Nullable Object invoke(
      MethodHandle handle, Stmt statement, List<@Nullable Object> operands) {
    try {
      return handle.asFixedArity().invokeWithArguments(boxed(statement.operands(), operands));
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable checked) {
      throw new UndeclaredThrowableException(checked);
    }
  }

  private Members members() {
    return Objects.requireNonNull(members, "fields and methods need Members");
  }

  private void step() {
    if (steps-- <= 0) {
      throw new OutOfSteps();
    }
  }

  private void assign(List<Var> targets, List<@Nullable Object> values) {
    for (int i = 0; i < targets.size(); i++) {
      variables.put(targets.get(i), values.get(i));
    }
  }

  private List<@Nullable Object> values(List<Expr> exprs) {
    Evaluator evaluator = new Evaluator(variables);
    List<@Nullable Object> values = new ArrayList<>(exprs.size());
    for (Expr expr : exprs) {
      values.add(evaluator.value(expr));
    }
    return values;
  }

  private static List<@Nullable Object> boxed(List<Expr> exprs, List<@Nullable Object> values) {
    List<@Nullable Object> boxed = new ArrayList<>(exprs.size());
    for (int i = 0; i < exprs.size(); i++) {
      boxed.add(Values.box(exprs.get(i).type(), values.get(i)));
    }
    return boxed;
  }
}
