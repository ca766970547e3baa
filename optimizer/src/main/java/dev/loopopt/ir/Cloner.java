package dev.loopopt.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Copies IR with fresh variables, substituting bound values and simplifying expressions on the way.
 * Every pass that copies or rewrites a body is one of these: it overrides {@link #statement} or
 * {@link #rewrite}, and binds the results of each statement that it does not {@link #copy}.
 */
public class Cloner {
  private final Map<Expr, Expr> bound = new HashMap<>();
  private final Map<Expr, Expr> copies = new HashMap<>();

  /** {@code expr} with one value replaced. */
  public static Expr substitute(Expr expr, Expr from, Expr to) {
    return new Cloner().bind(from, to).expr(expr);
  }

  /** A cloner that puts the value of each {@link Stmt.Let} in the place of its name. */
  public static Cloner droppingLets() {
    return new Cloner() {
      @Override
      public void statement(Stmt source, Builder out) {
        if (source instanceof Stmt.Let let) {
          bind(let.result(), expr(let.value()));
        } else {
          super.statement(source, out);
        }
      }
    };
  }

  /** From now on, copies use {@code to} wherever the source has {@code from}. */
  public final Cloner bind(Expr from, Expr to) {
    if (copies.containsKey(from)) {
      copies.clear();
    }
    bound.put(from, to);
    return this;
  }

  public final Cloner bind(List<? extends Expr> from, List<? extends Expr> to) {
    for (int i = 0; i < from.size(); i++) {
      bind(from.get(i), to.get(i));
    }
    return this;
  }

  /** Binds each variable to a fresh one, and returns those. */
  public final List<Var> define(List<Var> variables) {
    List<Var> fresh = Builder.varsLike(variables);
    bind(variables, fresh);
    return fresh;
  }

  public final Var define(Var variable) {
    return define(List.of(variable)).get(0);
  }

  public final Expr expr(Expr source) {
    Expr copy = copies.get(source);
    if (copy == null) {
      Budget.spend(1);
      copy = bound.get(source);
      if (copy == null) {
        copy = source instanceof Apply apply ? rewrite(apply, exprs(apply.args())) : source;
      }
      copies.put(source, copy);
    }
    return copy;
  }

  public final List<Expr> exprs(List<? extends Expr> sources) {
    List<Expr> result = new ArrayList<>(sources.size());
    for (Expr source : sources) {
      result.add(expr(source));
    }
    return result;
  }

  public final Body body(Body source) {
    Builder out = new Builder();
    return out.build(inline(source, out));
  }

  /** Copies a body's statements into {@code out}, and returns the copies of its yields. */
  public final List<Expr> inline(Body source, Builder out) {
    for (Stmt statement : source.statements()) {
      statement(statement, out);
    }
    return exprs(source.yields());
  }

  /** A plain copy of the statement. Its bodies go through {@link #statement}. */
  public final Stmt copy(Stmt source) {
    int line = source.line();
    if (source instanceof Loop loop) {
      return copy(loop);
    } else if (source instanceof Stmt.Let let) {
      return new Stmt.Let(define(let.result()), expr(let.value()));
    } else if (source instanceof Stmt.Load load) {
      return new Stmt.Load(
          define(load.result()), expr(load.array()), expr(load.index()), expr(load.when()), line);
    } else if (source instanceof Stmt.Store store) {
      return new Stmt.Store(
          expr(store.array()), expr(store.index()), expr(store.value()), expr(store.when()), line);
    } else if (source instanceof Stmt.GetField get) {
      return new Stmt.GetField(define(get.result()), get.field(), optional(get.object()), line);
    } else if (source instanceof Stmt.PutField put) {
      return new Stmt.PutField(put.field(), optional(put.object()), expr(put.value()), line);
    } else if (source instanceof Stmt.Check check) {
      return check.with(expr(check.condition()));
    } else if (source instanceof Stmt.Call call) {
      return new Stmt.Call(define(call.results()), call.callee(), exprs(call.args()), line);
    } else if (source instanceof Stmt.Break exit) {
      return new Stmt.Break(expr(exit.condition()), exprs(exit.values()), line);
    }
    Stmt.If branch = (Stmt.If) source;
    Expr condition = expr(branch.condition());
    Body then = body(branch.then());
    Body otherwise = body(branch.otherwise());
    return new Stmt.If(define(branch.results()), condition, then, otherwise, line);
  }

  public final Loop copy(Loop source) {
    Loop.Range range = source.range();
    if (range != null) {
      range =
          new Loop.Range(define(range.index()), expr(range.from()), expr(range.to()), range.step());
    }
    List<Expr> inits = exprs(source.inits());
    List<Var> carried = define(source.carried());
    Body body = body(source.body());
    return new Loop(define(source.results()), range, carried, inits, body, source.line());
  }

  /** Emits what stands for {@code source} in the copy. */
  public void statement(Stmt source, Builder out) {
    out.add(copy(source));
  }

  /** Returns what stands for {@code source} in the copy, given the copies of its operands. */
  protected Expr rewrite(Apply source, List<Expr> args) {
    return args.equals(source.args()) ? source : Exprs.apply(source.op(), source.type(), args);
  }

  private @Nullable Expr optional(@Nullable Expr source) {
    return source == null ? null : expr(source);
  }
}
