package dev.loopopt.ir;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * A pure value. No expression throws or touches changing memory, so it has no place of its own: it
 * may be evaluated wherever its variables are defined. Equal expressions are the same value.
 * Expressions share operands, so a traversal must remember what it has seen.
 */
public sealed interface Expr permits Var, Const, Apply {
  Type type();

  default List<Expr> args() {
    return List.of();
  }

  /** The variables that this expression reads. */
  Set<Var> vars();

  default boolean is(Op op) {
    return this instanceof Apply apply && apply.op() == op;
  }

  default Expr arg(int position) {
    return args().get(position);
  }

  default boolean uses(Var variable) {
    return vars().contains(variable);
  }

  default boolean usesAny(Collection<Var> variables) {
    return !Collections.disjoint(variables, vars());
  }
}
