package dev.loopopt.transform;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Facts;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;

/** The code that runs once in front of a kernel's loop, where failing costs nothing. */
public interface Entry extends Facts {
  /** Runs a statement of invariant operands there, once however often it is asked for. */
  Expr compute(Stmt statement);

  /** The length of an array variable or of a row; it is invariant. */
  Expr lengthOf(Expr array);

  /** As {@link Exprs#inBounds}, by the invariant length. */
  default Expr inBounds(Expr array, Expr index) {
    return Exprs.and(Exprs.le(Const.of(0), index), Exprs.lt(index, lengthOf(array)));
  }

  /** Guards that a subscript stays in bounds throughout the scope, and equals its polynomial. */
  default boolean ensureSubscript(Expr array, Expr index, Scope scope) {
    // An invariant comparison, or the program's own, says nothing of wrapping.
    boolean mayWrap = isInvariant(index) || !scope.conditions().isEmpty();
    return Bounds.ensure(inBounds(array, index), scope, "nothing throws or exits")
        && (!mayWrap || Bounds.ensureExact(index, scope));
  }

  /** Guards an access that the program does not make itself, and the numbers of its rows. */
  default boolean ensureInBounds(Expr array, Expr index, Scope scope) {
    return scope.isRegular(Polynomial.of(index))
        && ensureSubscript(array, index, scope.unconditional())
        && (!array.is(Op.ROW) || ensureInBounds(array.arg(0), array.arg(1), scope));
  }

  /**
   * A new array, with any contents, of at least an invariant length. Too long a one is declined.
   */
  Expr scratch(Prim element, Polynomial length);

  /** As {@link #scratch}, for an array of {@code count} distinct rows. */
  Expr scratchRows(Prim element, Polynomial count, Expr width);

  /** The rows of a matrix laid end to end; declined if the kernel writes it or it is too large. */
  Expr flattened(Expr matrix);
}
