package dev.loopopt.differential.driver;

import dev.loopopt.differential.generator.Dice;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.Interpreter;
import dev.loopopt.ir.Members;
import dev.loopopt.ir.MethodRef;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Plays a thread that overwrites elements just before a native routine loads them. A routine that
 * checks one load of an index and then uses another leaves its array, and the interpreter throws.
 */
final class Racer implements Members {
  /** The names of a kernel's own arrays, which no other thread can reach. */
  private static final Set<String> PRIVATE = Set.of("scratch", "slots");

  private static final int STEPS = 1500;
  private static final int ONE_LOAD_IN = 6;

  private static final MethodRef OVERWRITE =
      new MethodRef(MethodRef.Kind.STATIC, Type.Instance.OBJECT, "overwrite", List.of(), null);

  private final Dice dice = new Dice(0);
  private final Routine raced;

  Racer(Routine routine) {
    Cloner disturber =
        new Cloner() {
          @Override
          public void statement(Stmt source, Builder out) {
            if (source instanceof Stmt.Load load
                && !(load.array() instanceof Var array && PRIVATE.contains(array.name()))) {
              List<Expr> args =
                  List.of(expr(load.array()), expr(load.index()), Const.of(load.type().lanes()));
              out.add(new Stmt.Call(List.of(), OVERWRITE, args, 0));
            }
            super.statement(source, out);
          }
        };
    raced = routine.with(disturber.body(routine.body()));
  }

  /** Runs the start of the routine on copies of the arrays. */
  void race(Object[] arguments) {
    List<Object> copies = new ArrayList<>();
    for (Object value : arguments) {
      boolean isArray = value != null && value.getClass().isArray();
      copies.add(isArray ? Inputs.resized(value, Array.getLength(value)) : value);
    }
    try {
      new Interpreter(this).limit(STEPS).bind(raced.params(), copies).run(raced.body());
    } catch (Interpreter.OutOfSteps enough) {
      // No access strayed so far.
    } catch (IllegalStateException stray) {
      throw new AssertionError("in a race, " + stray.getMessage(), stray);
    }
  }

  /** The index is an {@code int}, or the lanes of a vector. */
  void overwrite(Object array, Object index, int lanes) {
    int lane = dice.between(0, lanes - 1);
    long at = index instanceof long[] indices ? indices[lane] : (long) (int) index + lane;
    if (array != null
        && at >= 0
        && at < Array.getLength(array)
        && dice.between(1, ONE_LOAD_IN) == 1) {
      Object value = Values.EXTREME.scalar(array.getClass().componentType(), dice);
      Array.set(array, (int) at, value);
    }
  }

  @Override
  public MethodHandle method(MethodRef method) {
    try {
      MethodType type = MethodType.methodType(void.class, Object.class, Object.class, int.class);
      return MethodHandles.lookup().bind(this, method.name(), type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(method.name(), e);
    }
  }

  @Override
  public MethodHandle getter(FieldRef field) {
    throw new IllegalArgumentException("a native routine reads " + field);
  }

  @Override
  public MethodHandle setter(FieldRef field) {
    throw new IllegalArgumentException("a native routine writes " + field);
  }
}
