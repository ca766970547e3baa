package dev.loopopt.analysis;

import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import java.util.ArrayList;
import java.util.List;

/**
 * A place in a kernel.
 *
 * @param ranges those of the counted loops around it, outermost first
 * @param conditions what is known to be true there
 */
public record Scope(Facts facts, List<Loop.Range> ranges, List<Expr> conditions) {
  /** The place of the kernel's own loop. */
  public static Scope top(Facts facts) {
    return new Scope(facts, List.of(), List.of());
  }

  public Scope inside(Loop loop) {
    return loop.isCounted() ? inside(loop.counted()) : this;
  }

  public Scope inside(Loop.Range range) {
    List<Loop.Range> all = new ArrayList<>(ranges);
    all.add(range);
    return new Scope(facts, all, conditions);
  }

  public Scope where(Expr condition) {
    List<Expr> all = new ArrayList<>(conditions);
    all.addAll(Exprs.conjuncts(condition));
    return new Scope(facts, ranges, all);
  }

  /** The same place, whichever way the branches around it go. */
  public Scope unconditional() {
    return new Scope(facts, ranges, List.of());
  }

  /** The position of the range whose index is {@code value}, or -1. */
  public int depthOf(Expr value) {
    for (int depth = 0; depth < ranges.size(); depth++) {
      if (ranges.get(depth).index().equals(value)) {
        return depth;
      }
    }
    return -1;
  }

  /** Whether every atom is a loop index or an invariant. */
  public boolean isRegular(Polynomial polynomial) {
    for (Expr atom : polynomial.atoms()) {
      if (depthOf(atom) < 0 && !facts.isInvariant(atom)) {
        return false;
      }
    }
    return true;
  }
}
