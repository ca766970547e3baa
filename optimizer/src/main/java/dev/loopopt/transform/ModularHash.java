package dev.loopopt.transform;

import dev.loopopt.analysis.Polynomial;
import dev.loopopt.analysis.Reductions;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Builder;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Loop;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Var;
import dev.loopopt.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes one remainder for eight terms of a polynomial hash with a constant modulus.
 *
 * <pre>{@code h = (m * h + a[i]) % p;  ->  h = (m8 * h + m7 * a[i] + ... + a[i + 7]) % p;}</pre>
 *
 * The powers are taken modulo {@code p}. A group in which a step could be negative or wrap runs as
 * it was.
 */
public final class ModularHash {
  private static final int TERMS = 8;

  /** Eight terms below this, and the hash, each times a power, stay within a {@code long}. */
  private static final long TERM_LIMIT = 1L << 27;

  /**
   * One carried value's update.
   *
   * @param limit a power of two; no step with a lesser term wraps
   */
  private record Hash(Var carried, long factor, Expr term, long modulus, long limit) {}

  private ModularHash() {}

  /** Null unless the loop only reads, and carries nothing but such hashes. */
  public static @Nullable Body apply(Loop loop) {
    return Loops.isFull(loop) && !Walk.writes(loop) && !hashes(loop).isEmpty()
        ? Ranges.groups(loop, TERMS, ModularHash::regrouped, Body::of)
        : null;
  }

  private static List<Hash> hashes(Loop loop) {
    List<Hash> hashes = new ArrayList<>();
    for (Expr next : loop.body().yields()) {
      Hash hash = decode(loop.carried().get(hashes.size()), next);
      if (hash == null || hash.term.usesAny(loop.carried())) {
        return List.of();
      }
      hashes.add(hash);
    }
    return Reductions.isObserved(loop, loop.carried()) ? List.of() : hashes;
  }

  private static @Nullable Hash decode(Var carried, Expr next) {
    Expr remainder = next.is(Op.CONVERT) ? next.arg(0) : next;
    if (!isWord(carried)
        || !isWord(remainder)
        || !remainder.is(Op.REM)
        || !(remainder.arg(1) instanceof Const modulus)
        || modulus.bits() < 2
        || modulus.bits() > Integer.MAX_VALUE) {
      return null;
    }
    Prim type = remainder.type().lane();
    Expr own = Exprs.convert(carried, type);
    Polynomial step = Polynomial.of(remainder.arg(0));
    Polynomial factor = step.coefficient(own);
    if (!factor.isConstant() || factor.constant() < 2) {
      return null;
    }
    long room = type.max() - factor.constant() * (modulus.bits() - 1);
    return room < 1 << Byte.SIZE
        ? null
        : new Hash(
            carried,
            factor.constant(),
            step.without(own).toExpr(type),
            modulus.bits(),
            Long.highestOneBit(Math.min(room, TERM_LIMIT)));
  }

  private static boolean isWord(Expr value) {
    return value.type() == Prim.INT || value.type() == Prim.LONG;
  }

  private static Body regrouped(Loop group) {
    List<Hash> hashes = hashes(group);
    Builder out = new Builder();
    List<Cloner> copies = new ArrayList<>();
    List<Expr> stepwise = group.inits();
    for (int k = 0; k < TERMS; k++) {
      Cloner copy = new Cloner().bind(group.index(), Exprs.add(group.counted().from(), k));
      stepwise = copy.bind(group.carried(), stepwise).inline(group.body(), out);
      copies.add(copy);
    }
    Expr small = Const.TRUE;
    List<Expr> atOnce = new ArrayList<>();
    for (Hash hash : hashes) {
      Expr sum = Const.ofLong(0);
      Expr bits = Const.zero(hash.term.type());
      long power = 1;
      for (int k = TERMS - 1; k >= 0; k--) {
        Expr term = copies.get(k).expr(hash.term);
        sum = Exprs.add(sum, Exprs.mul(Exprs.convert(term, Prim.LONG), power));
        bits = Exprs.or(bits, term);
        power = power * (hash.factor % hash.modulus) % hash.modulus;
      }
      Expr first = Exprs.convert(group.inits().get(atOnce.size()), Prim.LONG);
      Const modulus = Const.ofLong(hash.modulus);
      Expr excess = Exprs.and(bits, new Const(bits.type(), -hash.limit));
      small =
          Exprs.all(
              List.of(
                  small,
                  Exprs.eq(excess, Const.zero(bits.type())),
                  Exprs.le(Const.ofLong(0), first),
                  Exprs.lt(first, modulus)));
      Expr remainder = Exprs.of(Op.REM, Exprs.add(Exprs.mul(first, power), sum), modulus);
      atOnce.add(Exprs.convert(remainder, hash.carried.type().lane()));
    }
    return out.build(out.branch(small, Body.yielding(atOnce), Body.yielding(stepwise)));
  }
}
