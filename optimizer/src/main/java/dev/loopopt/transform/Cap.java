package dev.loopopt.transform;

import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Gives uncounted inner loops a limit, so that the loop around them does bounded work and can be
 * machine code. From an iteration that reaches the limit, the rest of a tile runs as it was.
 *
 * <pre>
 * for (i in tile) { while (c) f(); g(); }
 * for (i in tile) { for (k = 0; k &lt; LIMIT &amp;&amp; c; k++) f(); if (c) break; g(); }
 * for (; i in tile; i++) { while (c) f(); g(); }
 * </pre>
 *
 * The iteration starts again, so it may store nothing until its last such loop has ended.
 */
public final class Cap {
  /** The iterations that an inner loop may take. */
  private static final int LIMIT = 1000;

  private static final int TILE = 2048;

  private Cap() {}

  /** Whether an uncounted loop stands directly in the loop's body. */
  public static boolean isNeeded(Loop loop) {
    return loop.body().statements().stream().anyMatch(Cap::isUncounted);
  }

  /** Whether the loop's range is such a limit, which says nothing of its usual trips. */
  public static boolean isLimit(Loop loop) {
    return loop.hasBreak() && loop.isCounted() && Const.is(loop.counted().to(), LIMIT);
  }

  /** Runs each tile as {@code rewrite} makes it, given the limited loop and its scope. */
  public static Body run(Loop loop, Scope scope, BiFunction<Loop, Scope, Body> rewrite) {
    if (!Loops.isFull(loop)) {
      throw new Declined(Cause.NOT_COUNTED, "an inner loop has no bound", loop.line());
    }
    Loop.Range whole = loop.counted();
    return Ranges.tile(
        loop,
        TILE,
        tile -> {
          Var start = (Var) tile.counted().from();
          Scope inside = scope.inside(new Loop.Range(start, whole.from(), whole.to(), TILE));
          Builder out = new Builder();
          List<Expr> values = out.addAll(rewrite.apply(limited(tile), inside));
          int last = values.size() - 1;
          Loop rest =
              Ranges.part(tile, values.get(last), tile.counted().to(), values.subList(0, last));
          return out.build(out.add(rest));
        });
  }

  /** The loop with one more result: the index of the first iteration that it did not finish. */
  private static Loop limited(Loop loop) {
    Builder body = new Builder();
    boolean written = false;
    for (Stmt statement : loop.body().statements()) {
      written |= Walk.writes(statement);
      if (!isUncounted(statement)) {
        body.add(statement);
      } else if (written) {
        throw new Declined(
            Cause.NOT_COUNTED, "an inner loop with no bound follows a store", statement.line());
      } else {
        Loop.Range limit = new Loop.Range(new Var(Prim.INT, "k"), Const.of(0), Const.of(LIMIT), 1);
        List<Expr> results = body.add(Ranges.reportingExit(((Loop) statement).with(limit)));
        Expr unfinished = Exprs.not(results.get(results.size() - 1));
        List<Expr> before = Ranges.<Expr>plus(loop.carried(), loop.index());
        body.add(new Stmt.Break(unfinished, before, statement.line()));
      }
    }
    Var reached = new Var(Prim.INT, "reached");
    return new Cloner()
        .copy(
            new Loop(
                Ranges.plus(loop.results(), reached.fresh()),
                loop.range(),
                Ranges.plus(loop.carried(), reached),
                Ranges.plus(loop.inits(), loop.counted().from()),
                body.build(Ranges.plus(loop.body().yields(), Exprs.add(loop.index(), 1))),
                loop.line()));
  }

  private static boolean isUncounted(Stmt statement) {
    return statement instanceof Loop inner && !inner.isCounted();
  }
}
