package dev.loopopt.plan;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Apply;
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
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.transform.Aliasing;
import dev.loopopt.transform.Ranges;
import dev.loopopt.transform.Simplify;
import dev.loopopt.vector.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Turns code into calls of machine code. A call holds off safepoints, so each does a bounded amount
 * of work; it receives only numbers and numeric arrays, never null.
 */
final class NativeCalls {
  /** The scalar operations that one call aims at, and the most that a guard lets it stand for. */
  private static final double USUAL_WORK = 1 << 19;

  private static final double MAX_WORK = 1 << 24;
  private static final int MAX_CHUNK = 1 << 16;
  private static final int MAX_ARRAYS = 24;
  private static final int MAX_SCALARS = 24;

  private final Target target;
  private final Prelude entry;

  NativeCalls(Target target, Prelude entry) {
    this.target = target;
    this.entry = entry;
  }

  /** Runs the loop as {@code lower} rewrites it, in chunks of whole groups where it may be long. */
  Body chunked(Loop loop, int group, Scope scope, Function<Loop, Body> lower) {
    return chunked(loop, Work.of(loop.body(), scope.inside(loop)), group, scope, lower);
  }

  private Body chunked(
      Loop loop, Expr perIteration, int group, Scope scope, Function<Loop, Body> lower) {
    Expr whole = Exprs.mul(Work.trips(loop, scope), perIteration);
    if (!scope.ranges().isEmpty() && Work.observed(whole, scope) <= USUAL_WORK) {
      requireBounded(whole);
      return call(lower.apply(loop));
    }
    double fitting = Math.min(MAX_CHUNK, USUAL_WORK / Work.observed(perIteration, scope));
    int chunk = Math.max(1, (int) fitting / group) * group;
    requireBounded(Exprs.mul(Work.number(chunk), perIteration));
    return Ranges.tile(loop, chunk, part -> call(lower.apply(part)));
  }

  /** Runs a scheduled form of {@code original}, and the calls in it, as few calls. */
  Body merged(Body scheduled, Loop original, Scope scope) {
    Body inlined = inlineCalls(scheduled);
    Expr perIteration = Work.of(original.body(), scope.inside(original));
    if (inlined.statements().size() == 1
        && inlined.statements().get(0) instanceof Loop loop
        && loop.isCounted()
        && loop.counted().step() == 1
        && loop.counted().to().equals(original.counted().to())
        && inlined.yields().equals(loop.results())) {
      return chunked(loop, perIteration, 1, scope, Body::of);
    }
    Expr work = Exprs.mul(Work.trips(original, scope), perIteration);
    if (scope.ranges().isEmpty() || Work.observed(work, scope) > USUAL_WORK) {
      throw new Declined(Cause.LIMIT, "too much work for one native call", 0);
    }
    requireBounded(work);
    return call(inlined);
  }

  private static Body inlineCalls(Body body) {
    return new Cloner() {
      @Override
      public void statement(Stmt source, Builder out) {
        if (source instanceof Stmt.Call call && call.callee() instanceof Routine routine) {
          bind(call.results(), inline(Outline.inline(call, routine), out));
        } else {
          super.statement(source, out);
        }
      }
    }.body(body);
  }

  private void requireBounded(Expr work) {
    if (!entry.assume(Exprs.le(work, Work.number(MAX_WORK)), "each native call is short")) {
      throw new Declined(Cause.LIMIT, "too much work for one native call", 0);
    }
  }

  private Body call(Body code) {
    Stmt.Call call =
        Outline.of(Simplify.run(code, Aliasing.DISTINCT), "vector", Routine.Backend.NATIVE);
    Routine routine = (Routine) call.callee();
    requireSupported(routine.body());
    int arrays = 0;
    for (Expr input : call.args()) {
      if (input.type().isReference()) {
        requirePassable(input);
        arrays++;
      }
    }
    if (arrays >= MAX_ARRAYS) {
      throw new Declined(Cause.LIMIT, "too many arrays for one native call", 0);
    }
    return Body.of(call);
  }

  private void requirePassable(Expr array) {
    Expr variable = array.is(Op.ROW) ? array.arg(0) : array;
    if (!(array.type() instanceof Type.Array type)
        || !(type.element() instanceof Prim element)
        || element == Prim.BOOL) {
      throw new Declined(Cause.NOT_VECTORIZABLE, "machine code cannot be given " + variable, 0);
    }
    Expr fits = Exprs.le(entry.lengthOf(array), Const.of(Loop.LIMIT));
    Expr exists = Const.TRUE;
    for (Expr part = array; part.is(Op.ROW); part = part.arg(0)) {
      exists = Exprs.and(exists, Exprs.lt(Const.of(0), entry.lengthOf(part.arg(0))));
    }
    if (entry.lengthOf(array).is(Op.LENGTH)) {
      exists = Exprs.notNull(array);
    }
    if (!entry.assume(Exprs.and(exists, fits), "arrays can be passed to machine code")) {
      throw new Declined(Cause.GUARDS_FAIL, variable + " is null or too long", 0);
    }
  }

  /** Whether code could run in a call just as it is. */
  boolean accepts(Body code) {
    try {
      requireSupported(
          ((Routine) Outline.of(code, "trial", Routine.Backend.NATIVE).callee()).body());
      return true;
    } catch (Declined unsupported) {
      return false;
    }
  }

  private void requireSupported(Body body) {
    for (Stmt statement : Walk.all(body, Stmt.class)) {
      if (statement instanceof Stmt.Call
          || (statement instanceof Stmt.Access access && !target.supports(access))) {
        throw new Declined(
            Cause.NOT_VECTORIZABLE,
            "an access or call that " + target.name() + " lacks",
            statement.line());
      }
    }
    for (Expr value : Walk.expressions(Walk.roots(body))) {
      if (value instanceof Apply apply
          && !apply.is(Op.LANES)
          && (apply.arg(0).type().isReference() ? apply.needsJvm() : !target.supports(apply))) {
        throw new Declined(
            Cause.NOT_VECTORIZABLE, apply.op() + " in " + target.name() + " code", 0);
      }
    }
  }

  /**
   * Fits the chosen schedule's calls to the calling convention: several results, and scalars past
   * the limit, go through a scratch array, and a row that the call will not touch is replaced by
   * one that exists.
   */
  Body link(Body body) {
    return new Cloner() {
      @Override
      public void statement(Stmt source, Builder out) {
        if (source instanceof Stmt.Call call
            && call.callee() instanceof Routine routine
            && routine.backend() == Routine.Backend.NATIVE) {
          List<Expr> args = new ArrayList<>();
          call.args().forEach(arg -> args.add(existing(expr(arg))));
          Routine marked = entry.subscriptsWrap() ? routine : routine.withExactSubscripts();
          bind(call.results(), linkCall(marked, args, out));
        } else {
          super.statement(source, out);
        }
      }
    }.body(body);
  }

  private Expr existing(Expr value) {
    if (!value.is(Op.ROW)) {
      return value;
    }
    Expr last = Exprs.add(entry.lengthOf(value.arg(0)), -1);
    return Exprs.row(existing(value.arg(0)), Exprs.max(Exprs.min(value.arg(1), last), Const.of(0)));
  }

  private List<Expr> linkCall(Routine routine, List<Expr> args, Builder out) {
    List<Expr> yields = routine.body().yields();
    List<Var> params = new ArrayList<>();
    List<Expr> passed = new ArrayList<>();
    List<Integer> extra = new ArrayList<>();
    int scalars = 0;
    for (int i = 0; i < args.size(); i++) {
      if (args.get(i).type().isReference() || scalars++ < MAX_SCALARS) {
        params.add(routine.params().get(i));
        passed.add(args.get(i));
      } else {
        extra.add(i);
      }
    }
    boolean returns = yields.size() <= 1;
    if (returns && extra.isEmpty()) {
      return out.add(new Stmt.Call(Builder.varsLike(yields), routine, args, 0));
    }
    Expr buffer = entry.scratch(Prim.LONG, Polynomial.of(Math.max(yields.size(), extra.size())));
    Var slots = new Var(buffer.type(), "slots");
    params.add(slots);
    passed.add(buffer);
    Builder callee = new Builder();
    Cloner copy = new Cloner();
    for (int slot = 0; slot < extra.size(); slot++) {
      Var param = routine.params().get(extra.get(slot));
      Slots.put(buffer, Const.of(slot), args.get(extra.get(slot)), out);
      copy.bind(
          param, callee.let(param.name(), Slots.get(slots, Const.of(slot), param.type(), callee)));
    }
    List<Expr> values = copy.inline(routine.body(), callee);
    for (int slot = 0; !returns && slot < values.size(); slot++) {
      Slots.put(slots, Const.of(slot), values.get(slot), callee);
    }
    Body body = callee.build(returns ? values : List.of());
    Routine linked = routine.with(params, body);
    List<Expr> results =
        new ArrayList<>(out.add(new Stmt.Call(Builder.varsLike(body.yields()), linked, passed, 0)));
    for (int slot = 0; !returns && slot < yields.size(); slot++) {
      results.add(Slots.get(buffer, Const.of(slot), yields.get(slot).type(), out));
    }
    return results;
  }
}
