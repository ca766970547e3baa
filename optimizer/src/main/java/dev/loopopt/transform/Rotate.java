package dev.loopopt.transform;

import static dev.loopopt.transform.Iterations.concat;

import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes the first break of a loop that is not counted its last statement. Always legal.
 *
 * <pre>
 * while (true) { f(); if (c) break; g(); }
 * f(); if (!c) do { g(); f(); } while (!c);
 * </pre>
 */
public final class Rotate {
  private Rotate() {}

  /** Null if the loop is counted, or has no break that other statements follow. */
  public static @Nullable Body apply(Loop loop) {
    int position = firstBreak(loop);
    return loop.isCounted() || position >= loop.body().statements().size() - 1
        ? null
        : at(loop, position);
  }

  private static int firstBreak(Loop loop) {
    List<Stmt> statements = loop.body().statements();
    int position = 0;
    while (position < statements.size() && !(statements.get(position) instanceof Stmt.Break)) {
      position++;
    }
    return position;
  }

  private static Body at(Loop loop, int position) {
    List<Stmt> statements = loop.body().statements();
    Stmt.Break exit = (Stmt.Break) statements.get(position);
    // What the head computes reaches the rest of the body in the next iteration.
    List<Var> computed = new ArrayList<>();
    for (Stmt statement : statements.subList(0, position)) {
      computed.addAll(statement.results());
    }
    Body head = new Body(statements.subList(0, position), List.copyOf(computed));

    Builder out = new Builder();
    Cloner entry = new Cloner().bind(loop.carried(), loop.inits());
    List<Expr> inits = entry.inline(head, out);

    Builder body = new Builder();
    statements.subList(position + 1, statements.size()).forEach(body::add);
    Cloner again = new Cloner().bind(loop.carried(), loop.body().yields());
    List<Expr> next = concat(loop.body().yields(), again.inline(head, body));
    body.add(again.copy(exit));

    Body rotated = Iterations.carrying(loop, null, computed, inits, body.build(next));
    Body skipped = Body.yielding(entry.exprs(exit.values()));
    return out.build(out.branch(entry.expr(exit.condition()), skipped, rotated));
  }
}
