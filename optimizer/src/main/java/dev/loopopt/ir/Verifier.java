package dev.loopopt.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Checks the IR's invariants:
 *
 * <ul>
 *   <li>a variable is defined once, and used only after that and within the same body;
 *   <li>operands, yields, results and arguments have the types that their place asks for;
 *   <li>a {@link Stmt.Break} stands directly in a loop's body, and a range's step is positive;
 *   <li>a {@link Routine.Backend#NATIVE} routine holds only what machine code can do.
 * </ul>
 */
public final class Verifier {
  /** A broken invariant. The message gives the path of statements that leads to it. */
  public static final class Invalid extends IllegalStateException {
    private static final long serialVersionUID = 1;

    private Invalid(String message) {
      super(message);
    }
  }

  private final Routine routine;
  private final Set<Routine> verified;
  private final Set<Var> defined = new HashSet<>();
  private final Set<Var> visible = new HashSet<>();
  private final Set<Expr> typed = new HashSet<>();
  private final Deque<String> path = new ArrayDeque<>();

  private Verifier(Routine routine, Set<Routine> verified) {
    this.routine = routine;
    this.verified = verified;
  }

  /** Verifies a routine and the routines that it calls. */
  public static void verify(Routine routine) {
    new Verifier(routine, Collections.newSetFromMap(new IdentityHashMap<>())).routine();
  }

  /** Verifies a body that may read the {@code outer} variables. */
  public static void verify(String name, Body body, Collection<Var> outer) {
    verify(new Routine(name, Routine.Backend.BYTECODE, List.copyOf(outer), body));
  }

  private void routine() {
    if (isNative()) {
      for (Var param : routine.params()) {
        Type type = param.type();
        require(
            type instanceof Type.Array array
                ? array.element() instanceof Prim && array.element() != Prim.BOOL
                : type instanceof Prim,
            "machine code cannot take " + type);
      }
      List<Expr> yields = routine.body().yields();
      require(
          yields.isEmpty() || (yields.size() == 1 && yields.get(0).type() instanceof Prim),
          "machine code yields at most one primitive");
    }
    body(routine.body(), routine.params(), List.of());
  }

  /** {@code owner} holds the loop whose body this is, if any. */
  private void body(Body body, List<Var> variables, List<Loop> owner) {
    List<Var> local = new ArrayList<>();
    define(variables, local);
    int position = 0;
    for (Stmt statement : body.statements()) {
      String kind = statement.getClass().getSimpleName();
      String line = statement.line() == 0 ? "" : " at line " + statement.line();
      path.addLast(kind + " #" + ++position + line);
      statement.operands().forEach(this::expression);
      if (statement instanceof Stmt.Break exit) {
        require(!owner.isEmpty(), "a break must stand directly in a loop's body");
        expect(exit.condition().type(), Prim.BOOL, "the condition");
        match(exit.values(), types(owner.get(0).results()), "the break's values");
      } else {
        statement(statement);
      }
      define(statement.results(), local);
      path.removeLast();
    }
    body.yields().forEach(this::expression);
    local.forEach(visible::remove);
  }

  private void statement(Stmt statement) {
    if (statement instanceof Stmt.Let let) {
      expect(let.value().type(), let.result().type(), "the value");
    } else if (statement instanceof Stmt.Access access) {
      access(access);
    } else if (statement instanceof Stmt.If branch) {
      expect(branch.condition().type(), Prim.BOOL, "the condition");
      for (Body arm : branch.bodies()) {
        body(arm, List.of(), List.of());
        match(arm.yields(), types(branch.results()), "the yields");
      }
    } else if (statement instanceof Loop loop) {
      loop(loop);
    } else if (statement instanceof Stmt.Call call && call.callee() instanceof Callee.Prefetch) {
      require(isNative(), "only machine code prefetches");
    } else {
      require(!isNative(), "machine code holds no check, call or field access");
      bytecodeOnly(statement);
    }
  }

  private void bytecodeOnly(Stmt statement) {
    if (statement instanceof Stmt.Check check) {
      expect(check.condition().type(), Prim.BOOL, "the condition");
    } else if (statement instanceof Stmt.GetField get) {
      match(get.operands(), receiver(get.field()), "the operands");
      expect(get.field().type(), get.result().type(), "the field");
    } else if (statement instanceof Stmt.PutField put) {
      List<Type> wanted = new ArrayList<>(receiver(put.field()));
      wanted.add(put.field().type());
      match(put.operands(), wanted, "the operands");
    } else if (statement instanceof Stmt.Call call) {
      call(call);
    }
  }

  private static List<Type> receiver(FieldRef field) {
    return field.isStatic() ? List.of() : List.of(field.owner());
  }

  private void call(Stmt.Call call) {
    if (call.callee() instanceof Routine callee) {
      match(call.args(), types(callee.params()), "the arguments");
      match(callee.body().yields(), types(call.results()), "the callee's yields");
      if (verified.add(callee)) {
        new Verifier(callee, verified).routine();
      }
    } else if (call.callee() instanceof MethodRef method) {
      List<Type> wanted = new ArrayList<>(method.params());
      if (method.kind() != MethodRef.Kind.STATIC) {
        wanted.add(0, method.owner());
      }
      match(call.args(), wanted, "the arguments");
      Type result = method.result();
      match(call.results(), result == null ? List.of() : List.of(result), "the results");
    }
  }

  private void access(Stmt.Access access) {
    require(access.array().type() instanceof Type.Array, "the access needs an array");
    Type type = access.type();
    Type element = Exprs.elementType(access.array());
    Type moved = type.isReference() ? type : type.lane();
    if (access instanceof Stmt.Load) {
      expect(element, moved, "the element");
    } else {
      // Java's arrays are covariant, so only a check at run time can rule out a reference.
      require(
          moved == element || (moved.isReference() && element.isReference()),
          "the value must be " + element + ", not " + moved);
    }
    scalarOrLanes(access.index(), Prim.INT, type, "the index");
    scalarOrLanes(access.when(), Prim.BOOL, type, "the predicate");
  }

  private void scalarOrLanes(Expr expr, Prim lane, Type shape, String what) {
    if (expr.type() != lane) {
      expect(expr.type(), shape.withLane(lane), what);
    }
  }

  private void loop(Loop loop) {
    Loop.Range range = loop.range();
    if (range != null) {
      List<Expr> parts = List.of(range.index(), range.from(), range.to());
      match(parts, List.of(Prim.INT, Prim.INT, Prim.INT), "the range");
      require(range.step() > 0, "the step must be positive");
    }
    match(loop.inits(), types(loop.carried()), "the initial values");
    match(loop.carried(), types(loop.results()), "the carried variables");
    body(loop.body(), loop.variables(), List.of(loop));
    match(loop.body().yields(), types(loop.carried()), "the yields");
  }

  private void expression(Expr expr) {
    for (Var variable : expr.vars()) {
      if (!visible.contains(variable)) {
        throw invalid(variable + " is not in scope");
      }
    }
    operations(expr);
  }

  private void operations(Expr expr) {
    if (expr instanceof Apply apply && typed.add(apply)) {
      apply.args().forEach(this::operations);
      if (!Typing.isValid(apply)) {
        throw invalid(apply.op() + " cannot take " + types(apply.args()) + " to " + apply.type());
      }
      if (isNative() && (apply.needsJvm() || apply.type().isReference())) {
        throw invalid("machine code cannot apply " + apply.op() + " to " + types(apply.args()));
      }
    }
  }

  private void define(List<Var> variables, List<Var> local) {
    for (Var variable : variables) {
      require(defined.add(variable), variable + " is defined twice");
      visible.add(variable);
      local.add(variable);
    }
  }

  private void match(List<? extends Expr> values, List<Type> wanted, String what) {
    boolean fits = values.size() == wanted.size();
    for (int i = 0; fits && i < values.size(); i++) {
      fits = Typing.fits(values.get(i).type(), wanted.get(i));
    }
    if (!fits) {
      throw invalid(what + " must be " + wanted + ", not " + types(values));
    }
  }

  private void expect(Type actual, Type wanted, String what) {
    if (!Typing.fits(actual, wanted)) {
      throw invalid(what + " must be " + wanted + ", not " + actual);
    }
  }

  private static List<Type> types(List<? extends Expr> values) {
    return values.stream().map(Expr::type).toList();
  }

  private boolean isNative() {
    return routine.backend() == Routine.Backend.NATIVE;
  }

  private void require(boolean condition, String problem) {
    if (!condition) {
      throw invalid(problem);
    }
  }

  private Invalid invalid(String problem) {
    List<String> place = new ArrayList<>(path);
    place.add(0, routine.name());
    return new Invalid(String.join(" > ", place) + ": " + problem);
  }
}
