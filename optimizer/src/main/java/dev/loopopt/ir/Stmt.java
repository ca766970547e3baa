package dev.loopopt.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A step whose order matters: a memory access, a check, a call or control flow. Immutable. */
public sealed interface Stmt
    permits Stmt.Let,
        Stmt.Access,
        Stmt.GetField,
        Stmt.PutField,
        Stmt.Check,
        Stmt.Call,
        Stmt.If,
        Stmt.Break,
        Loop {
  /** The expressions evaluated by the statement itself, not by its bodies. */
  List<Expr> operands();

  /** The variables that the statement defines for the statements after it. */
  default List<Var> results() {
    return List.of();
  }

  default List<Body> bodies() {
    return List.of();
  }

  /** The source line, or zero. */
  default int line() {
    return 0;
  }

  /** Evaluates an expression here, once. Analyses do not look through it, so it comes last. */
  record Let(Var result, Expr value) implements Stmt {
    @Override
    public List<Expr> operands() {
      return List.of(value);
    }

    @Override
    public List<Var> results() {
      return List.of(result);
    }
  }

  /**
   * An unchecked array access. Wherever {@link #when} holds, a check or a guard has shown the index
   * to be in range. A vector is accessed at consecutive elements from a scalar index, or lane by
   * lane, in ascending order, at a vector of indices.
   */
  sealed interface Access extends Stmt permits Load, Store {
    Expr array();

    Expr index();

    /** A {@code BOOL}, or a mask for a vector. Where it is false, memory is not touched. */
    Expr when();

    /** The type read or written. Its lane type is the array's element type. */
    Type type();
  }

  /** Reads an element, or gives zero where {@code when} is false. */
  record Load(Var result, Expr array, Expr index, Expr when, int line) implements Access {
    @Override
    public Type type() {
      return result.type();
    }

    @Override
    public List<Expr> operands() {
      return List.of(array, index, when);
    }

    @Override
    public List<Var> results() {
      return List.of(result);
    }
  }

  /** Writes an element where {@code when} is true. */
  record Store(Expr array, Expr index, Expr value, Expr when, int line) implements Access {
    @Override
    public Type type() {
      return value.type();
    }

    @Override
    public List<Expr> operands() {
      return List.of(array, index, value, when);
    }
  }

  /** Reads a field of a non-null object, or a static field of an initialized class. */
  record GetField(Var result, FieldRef field, @Nullable Expr object, int line) implements Stmt {
    @Override
    public List<Expr> operands() {
      return object == null ? List.of() : List.of(object);
    }

    @Override
    public List<Var> results() {
      return List.of(result);
    }
  }

  /** Writes a field of a non-null object, or a static field of an initialized class. */
  record PutField(FieldRef field, @Nullable Expr object, Expr value, int line) implements Stmt {
    @Override
    public List<Expr> operands() {
      return object == null ? List.of(value) : List.of(object, value);
    }
  }

  /**
   * Hands back to the original code unless the condition holds. Before the kernel's loop, nothing
   * has been done. Inside it, at any depth, the original code runs the current iteration of that
   * outermost loop again, so the planner must remove each check that follows an effect.
   *
   * @param detail what is checked, for remarks: {@code "a call to java.io.PrintStream.println"}
   */
  record Check(Expr condition, Reason reason, String detail, int line) implements Stmt {
    /** Why the original code would have to take over. */
    public enum Reason {
      /** The loop ends here, by its own test, a {@code break} or a {@code return}. */
      EXIT,
      /** The JVM or the program would throw. */
      THROW,
      /** The path holds something that a kernel cannot do, such as an unknown call. */
      UNSUPPORTED,
      /** The kernel was compiled for other classes, values or aliasing. */
      ASSUMPTION
    }

    public Check with(Expr other) {
      return new Check(other, reason, detail, line);
    }

    @Override
    public List<Expr> operands() {
      return List.of(condition);
    }
  }

  /** Calls a Java method or another IR function. A receiver is the first argument. */
  record Call(List<Var> results, Callee callee, List<Expr> args, int line) implements Stmt {
    public Call {
      results = List.copyOf(results);
      args = List.copyOf(args);
    }

    @Override
    public List<Expr> operands() {
      return args;
    }
  }

  /** Runs one of two bodies; its yields become the results. */
  record If(List<Var> results, Expr condition, Body then, Body otherwise, int line)
      implements Stmt {
    public If {
      results = List.copyOf(results);
    }

    @Override
    public List<Expr> operands() {
      return List.of(condition);
    }

    @Override
    public List<Body> bodies() {
      return List.of(then, otherwise);
    }
  }

  /**
   * Ends the loop with these results if the condition holds. It stands directly in a loop's body,
   * never inside an {@link If}: deeper exits pass a flag outwards.
   */
  record Break(Expr condition, List<Expr> values, int line) implements Stmt {
    public Break {
      values = List.copyOf(values);
    }

    @Override
    public List<Expr> operands() {
      List<Expr> all = new ArrayList<>(values);
      all.add(0, condition);
      return all;
    }
  }
}
