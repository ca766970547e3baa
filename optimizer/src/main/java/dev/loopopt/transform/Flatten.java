package dev.loopopt.transform;

import dev.loopopt.analysis.Reference;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.util.Set;

/**
 * Reads the rows that change within a loop from a flat copy of their matrix, since machine code
 * cannot pick rows. The kernel must not write the matrix.
 *
 * <pre>
 * for (x) for (dy) ... image[y + dy][x] ...
 * for (x) for (dy) ... flat[(y + dy) * width + x] ...
 * </pre>
 */
public final class Flatten extends Cloner {
  private final Entry entry;
  private final Set<Var> local;

  private Flatten(Loop loop, Entry entry) {
    this.entry = entry;
    this.local = Walk.defined(loop);
  }

  public static Loop run(Loop loop, Entry entry) {
    return new Flatten(loop, entry).copy(loop);
  }

  @Override
  public void statement(Stmt source, Builder out) {
    if (!(source instanceof Stmt.Access access) || !access.array().usesAny(local)) {
      super.statement(source, out);
    } else if (source instanceof Stmt.Load load) {
      Expr flat = entry.flattened(Reference.baseOf(load.array()));
      Expr index = position(load.array(), load.index());
      super.statement(new Stmt.Load(load.result(), flat, index, load.when(), load.line()), out);
    } else {
      throw new Declined(Cause.NOT_VECTORIZABLE, "a store to another row each time", source.line());
    }
  }

  private Expr position(Expr array, Expr index) {
    return array.is(Op.ROW)
        ? Exprs.add(Exprs.mul(position(array.arg(0), array.arg(1)), entry.lengthOf(array)), index)
        : index;
  }
}
