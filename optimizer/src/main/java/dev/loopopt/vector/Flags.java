package dev.loopopt.vector;

import dev.loopopt.analysis.Facts;
import dev.loopopt.analysis.Intervals;
import dev.loopopt.analysis.Intervals.Interval;
import dev.loopopt.analysis.Reductions;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.transform.Loops;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Gives the type {@code BOOL} to the carried {@code int}s that are only ever zero or one, as Java's
 * {@code boolean}s are in bytecode. A guard tests the first value.
 */
public final class Flags {
  private Flags() {}

  /** Code that yields the results of the flat loop. */
  public static Body narrow(Loop loop, Facts facts) {
    List<Var> carried = new ArrayList<>(loop.carried());
    Cloner narrowed = new Cloner();
    for (int k = 0; k < carried.size(); k++) {
      Expr first = loop.inits().get(k);
      if (isFlag(loop, k)
          && facts.assume(
              Exprs.eq(Vectors.with(Op.AND, first, -2), Const.of(0)), "a flag is 0 or 1")) {
        carried.set(k, new Var(Prim.BOOL, carried.get(k).name()));
        narrowed.bind(loop.carried().get(k), Exprs.convert(carried.get(k), Prim.INT));
      }
    }
    if (carried.equals(loop.carried())) {
      return Body.of(loop);
    }
    Body body = narrowed.body(loop.body());
    Builder statements = new Builder();
    for (Stmt statement : body.statements()) {
      statements.add(
          statement instanceof Stmt.Break exit
              ? new Stmt.Break(exit.condition(), like(carried, exit.values()), exit.line())
              : statement);
    }
    List<Expr> next = like(carried, body.yields());
    for (int k = 0; k < next.size(); k++) {
      Var flag = carried.get(k);
      if (flag.type() == Prim.BOOL) {
        // Setting a flag that is clear, and keeping one that is set, does not depend on it.
        Expr wide = body.yields().get(k);
        next.set(
            k, Exprs.select(flag, isSet(given(wide, flag, true)), isSet(given(wide, flag, false))));
      }
    }
    List<Var> results = Builder.varsLike(carried);
    Loop narrow =
        new Loop(
            results,
            loop.range(),
            carried,
            like(carried, loop.inits()),
            statements.build(next),
            loop.line());
    return new Body(List.of(narrow), like(loop.results(), results));
  }

  /** The value where a flag is known. */
  static Expr given(Expr value, Var flag, boolean set) {
    return Cloner.substitute(value, flag, new Const(flag.type(), set ? 1 : 0));
  }

  /** Flags that nothing reads, or that the data does not change, have other recurrences. */
  private static boolean isFlag(Loop loop, int position) {
    Var carried = loop.carried().get(position);
    Expr next = Reductions.next(loop, carried);
    if (carried.type() != Prim.INT
        || !Loops.isInnermost(loop)
        || Set.of(carried).containsAll(next.vars())
        || !Reductions.isObserved(loop, List.of(carried))) {
      return false;
    }
    List<Expr> values = new ArrayList<>(List.of(next));
    Walk.all(loop, Stmt.Break.class).forEach(exit -> values.add(exit.values().get(position)));
    Intervals intervals = new Intervals();
    intervals.assume(carried, Interval.of(Prim.BOOL));
    return values.stream().allMatch(value -> intervals.of(value).fits(Prim.BOOL));
  }

  private static List<Expr> like(List<Var> variables, List<? extends Expr> values) {
    List<Expr> converted = new ArrayList<>();
    for (Expr value : values) {
      Type type = variables.get(converted.size()).type();
      converted.add(
          type.equals(value.type())
              ? value
              : type == Prim.BOOL ? isSet(value) : Exprs.convert(value, Prim.INT));
    }
    return converted;
  }

  private static Expr isSet(Expr flag) {
    return Exprs.ne(flag, Const.zero(flag.type()));
  }
}
