package dev.loopopt.vector;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Type;
import java.util.List;

/** For {@code fp=relaxed}: fuses multiplications with additions, and multiplies by reciprocals. */
final class Relaxation extends Cloner {
  private final Target target;

  private Relaxation(Target target) {
    this.target = target;
  }

  static Body apply(Body body, Target target) {
    return new Relaxation(target).body(body);
  }

  @Override
  protected Expr rewrite(Apply source, List<Expr> args) {
    Type type = source.type();
    if (type instanceof Type.Vector && type.lane().isFloating()) {
      if (source.is(Op.DIV) && (args.get(1).is(Op.BROADCAST) || args.get(1) instanceof Const)) {
        return Exprs.mul(args.get(0), Exprs.of(Op.DIV, Const.floating(type, 1), args.get(1)));
      }
      boolean subtracts = source.is(Op.SUB);
      if ((subtracts || source.is(Op.ADD)) && (args.get(0).is(Op.MUL) || args.get(1).is(Op.MUL))) {
        int side = args.get(1).is(Op.MUL) ? 1 : 0;
        Expr product = args.get(side);
        Expr factor = negated(product.arg(0), subtracts && side == 1);
        Expr addend = negated(args.get(1 - side), subtracts && side == 0);
        Apply fused = Apply.of(Op.FMA, type, List.of(factor, product.arg(1), addend));
        if (target.supports(fused)) {
          return fused;
        }
      }
    }
    return super.rewrite(source, args);
  }

  private static Expr negated(Expr value, boolean negate) {
    return negate ? Exprs.of(Op.NEG, value) : value;
  }
}
