package dev.loopopt.vector;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reductions.Reduction;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A word that collects one bit from each iteration, as in {@code if (c) w |= 1L << i}. The bits of
 * a vector's mask are already in that order.
 */
final class MaskBits {
  private MaskBits() {}

  /** All the terms combined, or null if they have another form. */
  static @Nullable Expr total(Reduction reduction, Stage stage) {
    Prim type = reduction.carried().type().lane();
    Op op = reduction.op();
    Expr bit = reduction.term();
    Expr condition = Const.TRUE;
    if (bit.is(Op.SELECT) && (Const.is(bit.arg(1), 0) || Const.is(bit.arg(2), 0))) {
      boolean taken = Const.is(bit.arg(2), 0);
      condition = taken ? bit.arg(0) : Exprs.not(bit.arg(0));
      bit = bit.arg(taken ? 1 : 2);
    }
    if (!List.of(Op.OR, Op.XOR, Op.ADD).contains(op)
        || !bit.is(Op.SHL)
        || type.bits() < Math.max(Integer.SIZE, stage.lanes())) {
      return null;
    }
    Expr set = Cursor.counted(bit.arg(0));
    Expr count = withoutMask(bit.arg(1), type);
    Var index = stage.loop().index();
    if (set == null
        || count.type() != Prim.INT
        || !IndexFunction.covers(stage.loop(), count)
        || !Polynomial.of(count).stride(index).orElse(Polynomial.ZERO).is(1)) {
      return null;
    }
    Var word = stage.carry(Const.zero(type));
    Expr next = word;
    Expr first = stage.values().scalar(Cloner.substitute(count, index, stage.at()));
    List<Expr> masks = Vectors.and(stage.active(), stage.values().of(Exprs.and(condition, set)));
    for (int part = 0; part < masks.size(); part++) {
      Expr distance = Exprs.convert(Exprs.add(first, (long) part * stage.lanes()), type);
      Expr bits = Exprs.convert(Vectors.bits(masks.get(part)), type);
      next = Exprs.of(op, next, Exprs.of(Op.ROTATE_LEFT, bits, distance));
    }
    stage.next(word, next);
    return word;
  }

  /** A shift's count, without what only changes bits that the shift ignores. */
  private static Expr withoutMask(Expr count, Prim shifted) {
    boolean widened =
        count.is(Op.CONVERT) && count.type() == Prim.LONG && count.arg(0).type() == Prim.INT;
    long used = shifted.bits() - 1L;
    boolean masked =
        count.is(Op.AND) && count.arg(1) instanceof Const mask && (mask.bits() & used) == used;
    return widened || masked ? withoutMask(count.arg(0), shifted) : count;
  }
}
