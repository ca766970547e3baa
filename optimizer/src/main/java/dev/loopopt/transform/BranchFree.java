package dev.loopopt.transform;

import static dev.loopopt.ir.Exprs.add;
import static dev.loopopt.ir.Exprs.and;
import static dev.loopopt.ir.Exprs.convert;
import static dev.loopopt.ir.Exprs.not;
import static dev.loopopt.ir.Exprs.sub;

import dev.loopopt.analysis.Facts;
import dev.loopopt.analysis.Intervals;
import dev.loopopt.analysis.Reductions;
import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Computes conditions as masks of all ones or all zeros, and chooses with those, so that nothing is
 * left for the processor to predict.
 *
 * <pre>{@code if (x < k) s += y;  ->  s += y & (x - k) >> 31;}</pre>
 */
public final class BranchFree {
  private final Facts facts;
  private final Intervals intervals = new Intervals();

  public BranchFree(Facts facts) {
    this.facts = facts;
  }

  /** The flat loop without the selects whose conditions {@code chosen} accepts. */
  public Loop apply(Loop loop, Predicate<Expr> chosen) {
    Cloner rewriter =
        new Cloner() {
          @Override
          protected Expr rewrite(Apply source, List<Expr> args) {
            boolean counts =
                source.is(Op.CONVERT)
                    && source.arg(0).type() == Prim.BOOL
                    && source.type().lane().isInteger();
            boolean chooses =
                source.is(Op.SELECT) && source.type() instanceof Prim type && type != Prim.BOOL;
            Expr mask =
                (counts || chooses) && chosen.test(source.arg(0)) ? mask(args.get(0)) : null;
            if (mask == null) {
              return super.rewrite(source, args);
            }
            return counts
                ? convert(Exprs.of(Op.NEG, mask), source.type().lane())
                : choose(mask, args.get(1), args.get(2));
          }
        };
    return loop.with(rewriter.body(withTerms(loop)));
  }

  /** Takes the choices off the chains of sums: they select terms instead of totals. */
  private static Body withTerms(Loop loop) {
    List<Expr> next = new ArrayList<>();
    for (Var carried : loop.carried()) {
      next.add(
          Reductions.of(loop, carried, false)
              .filter(
                  sum ->
                      sum.op() == Op.ADD
                          && !sum.isScaled()
                          && carried.type().lane().bits() >= Integer.SIZE)
              .map(sum -> sum.wrapped(add(carried, sum.term())))
              .orElse(Reductions.next(loop, carried)));
    }
    return new Body(loop.body().statements(), next);
  }

  private static Expr choose(Expr mask, Expr a, Expr b) {
    Prim type = a.type().lane();
    if (type.isFloating()) {
      if (a.is(Op.ADD) && a.arg(0).equals(b)) {
        return add(b, choose(mask, a.arg(1), Reductions.identity(Op.ADD, type)));
      }
      return Exprs.apply(Op.REINTERPRET, type, choose(mask, bits(a), bits(b)));
    }
    Prim wide = type == Prim.LONG ? type : Prim.INT;
    Expr kept = convert(b, wide);
    Expr change = and(Exprs.of(Op.XOR, convert(a, wide), kept), convert(mask, wide));
    return convert(Exprs.of(Op.XOR, kept, change), type);
  }

  private static Expr bits(Expr real) {
    Prim type = real.type().lane().asBits();
    return real instanceof Const constant
        ? new Const(type, constant.bits())
        : Exprs.apply(Op.REINTERPRET, type, real);
  }

  /** The {@code int} -1 where the condition holds, else zero; null if that takes a branch. */
  public @Nullable Expr mask(Expr condition) {
    if (!(condition instanceof Apply test) || facts.isInvariant(condition)) {
      return Exprs.of(Op.NEG, convert(condition, Prim.INT));
    }
    if (test.arg(0).type() == Prim.BOOL) {
      List<Expr> masks = new ArrayList<>();
      for (Expr operand : test.args()) {
        Expr mask = mask(operand);
        if (mask == null) {
          return null;
        }
        masks.add(mask);
      }
      return switch (test.op()) {
        case NOT, AND, OR, XOR -> Exprs.apply(test.op(), Prim.INT, masks);
        case EQ -> not(Exprs.apply(Op.XOR, Prim.INT, masks));
        case SELECT -> choose(masks.get(0), masks.get(1), masks.get(2));
        default -> null;
      };
    }
    if (!(test.arg(0).type() instanceof Prim type)) {
      return null;
    }
    if (test.is(Op.CONVERT) && type.isInteger()) {
      return Exprs.of(Op.NEG, and(convert(test.arg(0), Prim.INT), Const.of(1)));
    }
    if (test.op().form() != Op.Form.COMPARE) {
      return null;
    }
    return type.isFloating() ? ofReals(test) : ofIntegers(test);
  }

  private Expr ofIntegers(Apply test) {
    Prim type = test.arg(0).type() == Prim.LONG ? Prim.LONG : Prim.INT;
    Expr a = convert(test.arg(0), type);
    Expr b = convert(test.arg(1), type);
    if (test.is(Op.EQ)) {
      Expr differing = Exprs.of(Op.XOR, a, b);
      Expr below = add(differing, -1);
      return sign(intervals.of(differing).isNonNegative() ? below : and(below, not(differing)));
    }
    return test.is(Op.LT) ? less(a, b) : not(less(b, a));
  }

  private Expr less(Expr a, Expr b) {
    if (Const.is(b, 0) || intervals.neverWraps(Apply.of(Op.SUB, a.type(), List.of(a, b)))) {
      return sign(sub(a, b));
    }
    if (a.type() == Prim.INT) {
      return sign(sub(convert(a, Prim.LONG), convert(b, Prim.LONG)));
    }
    Expr difference = sub(a, b);
    Expr overflows = and(Exprs.of(Op.XOR, a, b), Exprs.of(Op.XOR, difference, a));
    return sign(Exprs.of(Op.XOR, difference, overflows));
  }

  /**
   * The rounded difference has the sign of the exact one, and is zero only for equal numbers. Equal
   * infinities give NaN, so tests that equality passes need one side that is finite.
   */
  private @Nullable Expr ofReals(Apply test) {
    Expr a = test.arg(0);
    Expr b = test.arg(1);
    if (!test.is(Op.LT) && !isFinite(a) && !isFinite(b)) {
      return null;
    }
    Expr difference = Const.is(a, 0) ? b : sub(b, a);
    // Adding zero turns -0.0 into 0.0.
    Expr bits = bits(test.is(Op.LT) ? difference : add(difference, Const.zero(a.type())));
    if (test.is(Op.EQ)) {
      return sign(and(add(bits, -1), not(bits)));
    }
    Expr room = sub(bits(Const.floating(a.type(), Double.POSITIVE_INFINITY)), bits);
    return not(sign(Exprs.or(test.is(Op.LT) ? add(bits, -1) : bits, room)));
  }

  private boolean isFinite(Expr value) {
    Const infinity = Const.floating(value.type(), Double.POSITIVE_INFINITY);
    Expr finite = Exprs.lt(Exprs.of(Op.ABS, value), infinity);
    return facts.assumeIfSeen(finite, "a compared number is finite");
  }

  private static Expr sign(Expr value) {
    Prim type = value.type().lane();
    return convert(Exprs.of(Op.SHR, value, new Const(type, type.bits() - 1L)), Prim.INT);
  }
}
