package dev.loopopt.transform;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts, measures and copies a loop's iterations. */
final class Iterations {
  private Iterations() {}

  /** Whether the loop is counted in steps of one. */
  static boolean hasUnitStep(Loop loop) {
    return loop.isCounted() && loop.counted().step() == 1;
  }

  /** The number of indices in the loop's range, if it has one and that is a constant. */
  static @Nullable Integer constantCount(Loop loop) {
    Loop.Range range = loop.range();
    Integer span = range == null ? null : new Addresses().distance(range.to(), range.from());
    if (range == null || span == null) {
      return null;
    }
    return span <= 0 ? 0 : (span - 1) / range.step() + 1;
  }

  /** The statements and operations in a body: a measure of its code. */
  static int size(Body body) {
    int size = Walk.all(body, Stmt.class).size();
    for (Expr expr : Walk.expressions(Walk.roots(body))) {
      size += expr instanceof Apply ? 1 : 0;
    }
    return size;
  }

  /**
   * Appends consecutive iterations, breaks included, and returns the carried values after them.
   *
   * @param first the index of the first; ignored unless the loop is counted
   */
  static List<Expr> repeat(
      Loop loop, Expr first, int count, List<? extends Expr> carried, Builder out) {
    List<Expr> values = List.copyOf(carried);
    for (int i = 0; i < count; i++) {
      Cloner copy = new Cloner().bind(loop.carried(), values);
      if (loop.isCounted()) {
        copy.bind(loop.index(), Exprs.add(first, (long) i * loop.counted().step()));
      }
      values = copy.inline(loop.body(), out);
    }
    return values;
  }

  /**
   * The loop with more carried variables, after its own. It yields the original results only.
   *
   * @param body yields the next values of all the variables; its breaks give the original results
   */
  static Body carrying(
      Loop loop, Loop.@Nullable Range range, List<Var> extra, List<Expr> inits, Body body) {
    Builder statements = new Builder();
    for (Stmt statement : body.statements()) {
      statements.add(
          statement instanceof Stmt.Break exit
              ? new Stmt.Break(exit.condition(), concat(exit.values(), extra), exit.line())
              : statement);
    }
    Loop wider =
        new Loop(
            concat(loop.results(), Builder.varsLike(extra)),
            range,
            concat(loop.carried(), extra),
            concat(loop.inits(), inits),
            statements.build(body.yields()),
            loop.line());
    return new Body(List.of(wider), List.copyOf(loop.results()));
  }

  static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    List<T> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }
}
