package dev.loopopt.transform;

import dev.loopopt.analysis.Facts;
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
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Walk;
import java.util.List;

/**
 * Makes a nest rectangular whose loops run on cursors into flat arrays.
 *
 * <pre>
 * for (k) for (p = k * max(n, 0); p < k * max(n, 0) + n; p++) f(b[p]);
 * guard(0 <= n); for (k) for (t = 0; t < n; t++) f(b[k * n + t]);
 * </pre>
 *
 * Always legal after {@link Count}, whose check in front of each loop keeps its ends from wrapping.
 */
public final class Cursors extends Cloner {
  private final Facts facts;

  private Cursors(Facts facts) {
    this.facts = facts;
  }

  public static Body run(Body body, Facts facts) {
    return withoutCancelledTerms(new Cursors(facts).body(withPlainSteps(body, facts)));
  }

  /** A cursor that an inner loop advances moves by that loop's trip count, which is clamped. */
  private static Body withPlainSteps(Body body, Facts facts) {
    Cloner plain = new Cloner();
    for (Stmt.Access access : Walk.all(body, Stmt.Access.class)) {
      for (Expr part : Walk.expressions(List.of(access.index()))) {
        if (part.is(Op.MAX)
            && part.type() == Prim.INT
            && Const.is(part.arg(1), 0)
            && facts.isInvariant(part)
            && facts.assume(Exprs.le(Const.of(0), part.arg(0)), "inner loops run")) {
          plain.bind(part, part.arg(0));
        }
      }
    }
    return plain.body(body);
  }

  /** The analyses read a subscript as a polynomial, so it must name no variable that cancels. */
  private static Body withoutCancelledTerms(Body body) {
    return new Cloner() {
      @Override
      protected Expr rewrite(Apply source, List<Expr> args) {
        Expr value = super.rewrite(source, args);
        boolean isSum = value.type() == Prim.INT && (value.is(Op.ADD) || value.is(Op.SUB));
        Expr tidy = isSum ? Ranges.tidy(value) : value;
        return tidy.vars().size() < value.vars().size() ? tidy : value;
      }
    }.body(body);
  }

  @Override
  public void statement(Stmt source, Builder out) {
    Stmt copy = copy(source);
    out.add(copy instanceof Loop loop && slides(loop) ? Normalize.normalized(loop) : copy);
  }

  private boolean slides(Loop loop) {
    Loop.Range range = loop.range();
    return range != null
        && !facts.isInvariant(range.from())
        && facts.isInvariant(Ranges.tidy(Exprs.sub(range.to(), range.from())));
  }
}
