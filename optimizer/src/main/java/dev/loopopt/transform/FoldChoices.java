package dev.loopopt.transform;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import java.util.List;

/**
 * Decides the choices inside an operand that matters only under a condition. Flattened branches
 * leave such choices, which hide reductions.
 *
 * <pre>{@code c & s < (c ? x : 0) ? (c ? x : 0) : s  ->  c & s < x ? x : s}</pre>
 */
public final class FoldChoices extends Cloner {
  private FoldChoices() {}

  public static Body run(Body body) {
    return new FoldChoices().body(body);
  }

  @Override
  protected Expr rewrite(Apply source, List<Expr> args) {
    if (source.is(Op.AND) && source.type() == Prim.BOOL) {
      return Exprs.and(args.get(0), under(args.get(0), true, args.get(1)));
    } else if (source.is(Op.SELECT)) {
      Expr condition = args.get(0);
      return Exprs.select(
          condition, under(condition, true, args.get(1)), under(condition, false, args.get(2)));
    }
    return super.rewrite(source, args);
  }

  private static Expr under(Expr condition, boolean holds, Expr value) {
    if (!(value instanceof Apply)) {
      return value;
    }
    KnownConditions known = new KnownConditions();
    known.assume(condition, holds);
    return known.fold(value);
  }
}
