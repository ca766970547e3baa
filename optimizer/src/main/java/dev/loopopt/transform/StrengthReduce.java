package dev.loopopt.transform;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Carries each product of the index and an invariant, and adds to it instead of multiplying.
 *
 * <pre>
 * for (i = m; i < n; i++) f(i * k);
 * for (i = m, p = m * k; i < n; i++, p += k) f(p);
 * </pre>
 *
 * Always legal: the sums wrap as the products do.
 */
public final class StrengthReduce {
  private StrengthReduce() {}

  /** Null unless the loop is counted and has such a product. */
  public static @Nullable Body apply(Loop loop) {
    Loop.Range range = loop.range();
    if (range == null) {
      return null;
    }
    Set<Var> variant = Walk.defined(loop);
    variant.remove(range.index());
    Cloner reduced = new Cloner();
    List<Var> products = new ArrayList<>();
    List<Expr> inits = new ArrayList<>();
    List<Expr> next = new ArrayList<>();
    for (Expr expr : Walk.expressions(Walk.roots(loop.body()))) {
      boolean multiplies = expr.is(Op.MUL) && expr.type() == Prim.INT && expr.uses(range.index());
      Optional<Polynomial> stride =
          multiplies && !expr.usesAny(variant)
              ? Polynomial.of(expr).stride(range.index())
              : Optional.empty();
      if (stride.isPresent()) {
        Var product = new Var(Prim.INT, "product");
        reduced.bind(expr, product);
        products.add(product);
        inits.add(Cloner.substitute(expr, range.index(), range.from()));
        next.add(Exprs.add(product, Exprs.mul(stride.get().toExpr(Prim.INT), range.step())));
      }
    }
    if (products.isEmpty()) {
      return null;
    }
    Builder body = new Builder();
    List<Expr> yields = Iterations.concat(reduced.inline(loop.body(), body), next);
    return Iterations.carrying(loop, range, products, inits, body.build(yields));
  }
}
