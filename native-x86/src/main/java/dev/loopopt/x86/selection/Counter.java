package dev.loopopt.x86.selection;

import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import dev.loopopt.x86.machine.Bank;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The index of a counted loop, held in 64 bits, and the multiples of it that addresses need. */
final class Counter {
  private final Values values;
  private final Loop.Range range;
  private final int depth;
  private final boolean innermost;
  private final Map<Expr, Node> multiples = new LinkedHashMap<>();
  private final Node index;

  Counter(Values values, Loop.Range range, int depth, boolean innermost) {
    this.values = values;
    this.range = range;
    this.depth = depth;
    this.innermost = innermost;
    this.index = new Node(Node.Kind.VARIABLE, Bank.GENERAL, 8, depth);
    values.scalars.markExtended(index);
    values.bind(range.index(), index);
  }

  Var variable() {
    return range.index();
  }

  Node index() {
    return index;
  }

  /** The index times an invariant {@code long}. Only innermost loops spend a register on it. */
  Node times(Expr factor) {
    if (!innermost) {
      return values.of(Exprs.mul(Exprs.convert(range.index(), Prim.LONG), factor));
    }
    Node multiple = multiples.get(factor);
    if (multiple == null) {
      multiple = new Node(Node.Kind.VARIABLE, Bank.GENERAL, 8, depth);
      multiples.put(factor, multiple);
    }
    return multiple;
  }

  /** Appends each variable, its first value and its next one. */
  void addTo(List<Node> variables, List<Node> inits, List<Node> next) {
    multiples.put(Const.ofLong(1), index);
    for (Map.Entry<Expr, Node> multiple : multiples.entrySet()) {
      Expr factor = multiple.getKey();
      Var current = values.name(multiple.getValue(), Prim.LONG);
      variables.add(multiple.getValue());
      inits.add(values.of(Exprs.mul(Exprs.convert(range.from(), Prim.LONG), factor)));
      next.add(values.of(Exprs.add(current, Exprs.mul(factor, range.step()))));
    }
  }

  Condition test() {
    Expr to = Exprs.convert(range.to(), Prim.LONG);
    return values.conditions.of(Raw.of(Op.LT, values.name(index, Prim.LONG), to));
  }
}
