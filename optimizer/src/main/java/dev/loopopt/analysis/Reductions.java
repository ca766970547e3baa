package dev.loopopt.analysis;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds carried values whose updates may be regrouped. Branches must be selects already. */
public final class Reductions {
  /**
   * A value whose next is {@code wrap(op(factor * carried, term))}. A skipped update is a term that
   * selects the {@link #identity}.
   *
   * @param op associative and commutative
   * @param factor invariant, and one unless this is an integer {@code ADD}: a polynomial hash
   * @param wrap an expression of {@code carried} that keeps its low bits, such as {@code carried &
   *     255}; usually {@code carried} itself. Applying it once, at the end, is enough.
   */
  public record Reduction(Var carried, Op op, Expr factor, Expr term, Expr wrap) {
    public boolean isScaled() {
      return !factor.equals(identity(Op.MUL, factor.type()));
    }

    public boolean isWrapped() {
      return !wrap.equals(carried);
    }

    public Expr wrapped(Expr value) {
      return Cloner.substitute(wrap, carried, value);
    }
  }

  private record Step(Expr factor, Expr term) {}

  private static final List<Op> OPERATIONS =
      List.of(Op.ADD, Op.MIN, Op.MAX, Op.OR, Op.XOR, Op.AND, Op.MUL);

  private final Var carried;
  private final Prim type;
  private final Op op;
  private final Const one;
  private final Map<Expr, Optional<Step>> known = new HashMap<>();

  private Reductions(Var carried, Op op) {
    this.carried = carried;
    this.type = carried.type().lane();
    this.op = op;
    this.one = identity(Op.MUL, type);
  }

  /**
   * The carried value as a reduction. Its term may read other carried values, and the loop may read
   * its partial results: see {@link #isObserved}.
   *
   * @param relaxedFp whether floating-point sums and products may be regrouped
   */
  public static Optional<Reduction> of(Loop loop, Var carried, boolean relaxedFp) {
    Expr next = next(loop, carried);
    if (!(carried.type() instanceof Prim type) || !next.uses(carried)) {
      return Optional.empty();
    }
    Expr unwrapped = type.isInteger() ? unwrap(next) : next;
    for (Op op : OPERATIONS) {
      boolean ordering = op == Op.MIN || op == Op.MAX;
      boolean bitwise = op == Op.OR || op == Op.XOR || op == Op.AND;
      if (type.isFloating() ? bitwise || !(ordering || relaxedFp) : type == Prim.BOOL && !bitwise) {
        continue;
      }
      Expr core = ordering ? next : unwrapped;
      Step update = new Reductions(carried, op).update(core);
      if (update != null && !update.factor.usesAny(Walk.defined(loop))) {
        Expr wrap = Cloner.substitute(next, core, carried);
        return Optional.of(new Reduction(carried, op, update.factor, update.term, wrap));
      }
    }
    return Optional.empty();
  }

  public static Expr next(Loop loop, Var carried) {
    return loop.body().yields().get(loop.carried().indexOf(carried));
  }

  /**
   * Whether anything reads one of these carried values, apart from their own next values and the
   * results that the loop's {@code Break}s report.
   */
  public static boolean isObserved(Loop loop, List<Var> group) {
    for (Expr root : observers(loop, group)) {
      if (root.usesAny(group)) {
        return true;
      }
    }
    return false;
  }

  private static Set<Expr> observers(Loop loop, List<Var> group) {
    Set<Expr> roots = new LinkedHashSet<>();
    List<Stmt> others = new ArrayList<>();
    for (Stmt statement : loop.body().statements()) {
      if (statement instanceof Stmt.Break exit) {
        roots.add(exit.condition());
      } else {
        others.add(statement);
      }
    }
    roots.addAll(Walk.roots(new Body(others, List.of())));
    for (Var other : loop.carried()) {
      if (!group.contains(other)) {
        roots.add(next(loop, other));
      }
    }
    return roots;
  }

  /** The operand that leaves the other unchanged. */
  public static Const identity(Op op, Type type) {
    Prim lane = type.lane();
    if (lane.isFloating()) {
      return Const.floating(
          type,
          switch (op) {
            case MUL -> 1;
            case MIN -> Double.POSITIVE_INFINITY;
            case MAX -> Double.NEGATIVE_INFINITY;
            default -> -0.0;
          });
    }
    return new Const(
        type,
        switch (op) {
          case MUL -> 1;
          case AND -> -1;
          case MIN -> lane.max();
          case MAX -> lane.min();
          default -> 0;
        });
  }

  /** The {@code x} of {@code x & 255} or {@code (int) (short) x}; else the value itself. */
  private static Expr unwrap(Expr value) {
    if (value.is(Op.AND) && value.arg(1) instanceof Const mask) {
      return (mask.bits() & (mask.bits() + 1)) == 0 ? value.arg(0) : value;
    }
    boolean cast =
        value.is(Op.CONVERT)
            && value.arg(0).is(Op.CONVERT)
            && value.arg(0).type().lane().isInteger()
            && value.arg(0).arg(0).type().equals(value.type());
    return cast ? value.arg(0).arg(0) : value;
  }

  private @Nullable Step update(Expr value) {
    if (value.equals(carried)) {
      return new Step(one, identity(op, type));
    }
    if (!(value instanceof Apply apply) || !value.uses(carried)) {
      return null;
    }
    Optional<Step> found = known.get(value);
    if (found == null) {
      found = Optional.ofNullable(operation(apply));
      known.put(value, found);
    }
    return found.orElse(null);
  }

  private @Nullable Step operation(Apply apply) {
    if (apply.is(Op.SELECT)) {
      Step a = update(apply.arg(1));
      Step b = update(apply.arg(2));
      return a == null || b == null || apply.arg(0).uses(carried) || !a.factor.equals(b.factor)
          ? null
          : new Step(a.factor, Exprs.select(apply.arg(0), a.term, b.term));
    }
    if (apply.is(Op.CONVERT)) {
      boolean modular = op != Op.MIN && op != Op.MAX && type.isInteger();
      return modular && keepsBits(apply) && keepsBits(apply.arg(0)) ? update(apply.arg(0)) : null;
    }
    if (op == Op.ADD && type.isInteger()) {
      return linear(apply);
    }
    boolean subtracts = op == Op.ADD && apply.is(Op.SUB);
    if (!apply.is(op) && !subtracts) {
      return null;
    }
    int side = apply.arg(0).uses(carried) || subtracts ? 0 : 1;
    Step inner = update(apply.arg(side));
    Expr other = Exprs.convert(apply.arg(1 - side), type);
    if (inner == null || other.uses(carried)) {
      return null;
    }
    Expr term = subtracts ? Exprs.of(Op.NEG, other) : other;
    boolean first = inner.term.equals(identity(op, type));
    return new Step(one, first ? term : Exprs.of(op, inner.term, term));
  }

  private boolean keepsBits(Expr value) {
    return value.type().lane().isInteger() && value.type().lane().bits() >= type.bits();
  }

  private @Nullable Step linear(Apply apply) {
    if (apply.is(Op.ADD) || apply.is(Op.SUB)) {
      Step a = addend(apply.arg(0));
      Step b = addend(apply.arg(1));
      return a == null || b == null
          ? null
          : new Step(
              Exprs.of(apply.op(), a.factor, b.factor), Exprs.of(apply.op(), a.term, b.term));
    }
    if (apply.is(Op.SHL) && apply.arg(1) instanceof Const count) {
      return scaled(apply.arg(0), Exprs.of(Op.SHL, new Const(apply.type(), 1), count));
    }
    if (apply.is(Op.MUL)) {
      int side = apply.arg(0).uses(carried) ? 0 : 1;
      return scaled(apply.arg(side), apply.arg(1 - side));
    }
    return null;
  }

  private @Nullable Step addend(Expr value) {
    return value.uses(carried)
        ? update(value)
        : new Step(Const.zero(type), Exprs.convert(value, type));
  }

  private @Nullable Step scaled(Expr value, Expr by) {
    Step inner = update(value);
    Expr scale = Exprs.convert(by, type);
    return inner == null || by.uses(carried)
        ? null
        : new Step(Exprs.mul(inner.factor, scale), Exprs.mul(inner.term, scale));
  }
}
