package dev.loopopt.transform;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Stmt;

/**
 * Flattens a loop's branches, and reads without a predicate wherever a guard can show that to be in
 * bounds. Stores keep theirs.
 */
public final class Unmask {
  private Unmask() {}

  public static Body run(Body body, Scope scope, Entry entry) {
    return run(body, scope, entry, false);
  }

  /** With {@code unseen}, it also adds guards that no live value has passed. */
  public static Body run(Body body, Scope scope, Entry entry, boolean unseen) {
    Body unmasked =
        Loops.insideOut(IfConvert.run(body), scope, (loop, at) -> in(loop, at, entry, unseen));
    return Simplify.run(unmasked, Aliasing.DISTINCT);
  }

  private static Body in(Loop loop, Scope scope, Entry entry, boolean unseen) {
    Builder out = new Builder();
    Cloner copy = new Cloner();
    for (Stmt source : loop.body().statements()) {
      if (source instanceof Stmt.Load load
          && !load.when().equals(Const.TRUE)
          && isSafe(load.array(), load.index(), scope.inside(loop), entry, unseen)) {
        Expr value = out.load(copy.expr(load.array()), copy.expr(load.index()));
        Expr zero = Const.zero(load.type());
        copy.bind(load.result(), Exprs.select(copy.expr(load.when()), value, zero));
      } else {
        copy.statement(source, out);
      }
    }
    return Body.of(loop.with(out.build(copy.exprs(loop.body().yields()))));
  }

  private static boolean isSafe(Expr array, Expr index, Scope scope, Entry entry, boolean unseen) {
    Expr inBounds = entry.inBounds(array, index);
    String purpose = "both arms can be read";
    return (!array.is(Op.ROW) || isSafe(array.arg(0), array.arg(1), scope, entry, unseen))
        && (unseen
            ? Bounds.ensure(inBounds, scope.unconditional(), purpose)
            : Bounds.ensureIfSeen(inBounds, scope.unconditional(), purpose))
        && (!scope.isRegular(Polynomial.of(index)) || Bounds.ensureExact(index, scope));
  }
}
