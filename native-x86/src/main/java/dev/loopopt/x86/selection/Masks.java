package dev.loopopt.x86.selection;

import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;

/** How a processor holds and uses masks. Lanes beyond a mask's own are arbitrary. */
sealed interface Masks permits RegisterMasks, VectorMasks {
  /** A register for a mask that takes its values from two places. */
  Node declare(Var variable, Expr mostly, Expr also, int depth);

  /** The mask in the form in which a declared variable holds it. */
  Node like(Var variable, Expr mask);

  /** The mask for an instruction on {@code data}, with every lane beyond its own switched off. */
  Node exactly(Expr mask, Type data);

  Node select(Expr mask, Expr then, Expr otherwise);

  /** The mask in a general register, and zeros above. */
  Node bits(Expr mask);

  Condition isEmpty(Expr mask);

  /** The count of {@link Op#FIRST_LANES}, brought between zero and the number of lanes. */
  static Expr activeLanes(Expr firstLanes) {
    return Raw.of(Op.MIN, Raw.of(Op.MAX, firstLanes.arg(0), 0), firstLanes.type().lanes());
  }
}
