package dev.loopopt.transform;

import dev.loopopt.analysis.Bounds;
import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Scope;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;

/**
 * Makes an index linear where it divides one that moves by a multiple of the divisor, as {@code
 * out[i / 2]} does when {@code i} steps by two. Guards keep the dividend from being negative, and
 * the access in bounds.
 */
public final class ExactQuotients extends Cloner {
  private final Loop loop;
  private final Scope scope;

  private ExactQuotients(Loop loop, Scope scope) {
    this.loop = loop;
    this.scope = scope.inside(loop).unconditional();
  }

  public static Loop run(Loop loop, Scope scope) {
    ExactQuotients pass = new ExactQuotients(loop, scope);
    boolean changed = false;
    for (Stmt statement : loop.body().statements()) {
      if (statement instanceof Stmt.Access access) {
        for (Expr atom : Polynomial.of(access.index()).atoms()) {
          changed |= pass.linearize(atom, access);
        }
      }
    }
    return changed ? loop.with(pass.body(loop.body())) : loop;
  }

  private boolean linearize(Expr atom, Stmt.Access access) {
    boolean shifts = atom.is(Op.SHR) || atom.is(Op.USHR);
    if (!(shifts || atom.is(Op.DIV)) || !(atom.arg(1) instanceof Const by) || by.bits() <= 0) {
      return false;
    }
    long divisor = shifts ? 1L << by.bits() : by.bits();
    Var index = loop.index();
    Expr dividend = atom.arg(0);
    Polynomial stride = Polynomial.of(dividend).stride(index).orElse(Polynomial.ZERO);
    Expr from = loop.counted().from();
    Expr first = substitute(atom, index, from);
    if (!stride.isConstant()
        || stride.is(0)
        || stride.constant() % divisor != 0
        || first.usesAny(Walk.defined(loop))) {
      return false;
    }
    Expr safe =
        Exprs.and(Exprs.le(Const.of(0), dividend), Exprs.inBounds(access.array(), access.index()));
    if (!Bounds.ensureIfSeen(safe, scope, "a halved index is in range")) {
      return false;
    }
    Expr steps = Exprs.mul(Exprs.sub(index, from), stride.constant() / divisor);
    bind(atom, Exprs.add(first, steps));
    return true;
  }
}
