package dev.loopopt.vector;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;

/** Builds vector expressions. A list of vectors holds consecutive iterations, one per lane. */
final class Vectors {
  /** Shuffles are cheapest within blocks of this many bytes. */
  static final int BLOCK_BYTES = 16;

  private Vectors() {}

  /** The signed integer type of this width. */
  static Prim integer(int bits) {
    return switch (bits) {
      case 8 -> Prim.BYTE;
      case 16 -> Prim.SHORT;
      case 32 -> Prim.INT;
      default -> Prim.LONG;
    };
  }

  static Expr broadcast(Expr scalar, int lanes) {
    return Exprs.apply(Op.BROADCAST, new Type.Vector(scalar.type().lane(), lanes), scalar);
  }

  /** The constant whose every lane is a function of the lane's number. */
  static Expr constant(Prim type, int lanes, IntUnaryOperator value) {
    List<Expr> constants = new ArrayList<>();
    for (int lane = 0; lane < lanes; lane++) {
      constants.add(new Const(type, value.applyAsInt(lane)));
    }
    Type vector = new Type.Vector(type, lanes);
    return Collections.frequency(constants, constants.get(0)) == lanes
        ? new Const(vector, value.applyAsInt(0))
        : Exprs.apply(Op.LANES, vector, constants);
  }

  static Expr firstLanes(Expr count, int lanes) {
    return Exprs.apply(Op.FIRST_LANES, new Type.Vector(Prim.BOOL, lanes), count);
  }

  /** See {@link Op#SHUFFLE}. */
  static Expr shuffle(Expr a, Expr b, int lanes, IntUnaryOperator position) {
    List<Expr> positions = new ArrayList<>();
    boolean identity = lanes == a.type().lanes();
    for (int lane = 0; lane < lanes; lane++) {
      positions.add(Const.of(position.applyAsInt(lane)));
      identity &= position.applyAsInt(lane) == lane;
    }
    Expr order = Apply.of(Op.LANES, new Type.Vector(Prim.INT, lanes), positions);
    Type type = new Type.Vector(a.type().lane(), lanes);
    return identity ? a : Exprs.apply(Op.SHUFFLE, type, a, b, order);
  }

  /** As {@link #shuffle}, from any number of vectors of one type laid end to end. */
  static Expr pick(List<Expr> sources, int[] positions) {
    int size = sources.get(0).type().lanes();
    int lanes = positions.length;
    Expr result = null;
    for (int first = 0; first < sources.size(); first += 2) {
      int start = first * size;
      IntUnaryOperator local =
          k -> positions[k] >= start && positions[k] < start + 2 * size ? positions[k] - start : -1;
      boolean needed = false;
      for (int lane = 0; lane < lanes; lane++) {
        needed |= local.applyAsInt(lane) >= 0;
      }
      if (!needed) {
        continue;
      }
      Expr a = sources.get(first);
      Expr b = sources.get(Math.min(first + 1, sources.size() - 1));
      if (result != null && first + 1 == sources.size() && size == lanes) {
        result =
            shuffle(result, a, lanes, k -> positions[k] < start ? k : lanes + local.applyAsInt(k));
      } else {
        Expr pair = shuffle(a, b, lanes, local);
        result =
            result == null
                ? pair
                : shuffle(result, pair, lanes, k -> local.applyAsInt(k) < 0 ? k : lanes + k);
      }
    }
    return Objects.requireNonNull(result, "no lane is picked");
  }

  /** Each lane takes the one before it, and the first takes the last of {@code before}. */
  static Expr delayed(Expr before, Expr vector) {
    int lanes = vector.type().lanes();
    return shuffle(before, vector, lanes, k -> lanes - 1 + k);
  }

  /** Exchanges the lanes whose numbers differ in one bit: a step of a fold. */
  static Expr exchanged(Expr vector, int bit) {
    return shuffle(vector, vector, vector.type().lanes(), k -> k ^ bit);
  }

  static Expr reinterpret(Expr vector, Prim lane) {
    Expr source = vector.is(Op.REINTERPRET) ? vector.arg(0) : vector;
    return Exprs.apply(Op.REINTERPRET, new Type.Vector(lane, bytes(vector) / lane.bytes()), source);
  }

  static int bytes(Expr vector) {
    return vector.type().lanes() * vector.type().lane().bytes();
  }

  static Expr lane(Expr vector, int lane) {
    return Exprs.apply(Op.EXTRACT, vector.type().lane(), vector, Const.of(lane));
  }

  /** An operation whose second operand is a constant. */
  static Expr with(Op op, Expr value, long constant) {
    return Exprs.of(op, value, new Const(value.type(), constant));
  }

  /** Combines the vectors lane by lane, as a balanced tree. */
  static Expr combine(Op op, List<? extends Expr> vectors) {
    int half = vectors.size() / 2;
    return half == 0
        ? vectors.get(0)
        : Exprs.of(
            op,
            combine(op, vectors.subList(0, half)),
            combine(op, vectors.subList(half, vectors.size())));
  }

  /** Combines all lanes of all vectors into a scalar. */
  static Expr fold(Op op, List<? extends Expr> vectors) {
    Expr all = combine(op, vectors);
    for (int bit = all.type().lanes() / 2; bit > 0; bit /= 2) {
      all = Exprs.of(op, all, exchanged(all, bit));
    }
    return lane(all, 0);
  }

  /** A scalar operation, computed in {@code int} if the operands are narrower. */
  static Expr promoted(Op op, Expr a, Expr b) {
    Prim type = a.type().lane();
    Prim wide = type.bits() < 32 ? Prim.INT : type;
    return Exprs.convert(Exprs.of(op, Exprs.convert(a, wide), Exprs.convert(b, wide)), type);
  }

  static Expr bits(Expr mask) {
    return Exprs.apply(Op.MASK_BITS, Prim.LONG, mask);
  }

  /** The masks, of 64 lanes at most, as one {@code long}. */
  static Expr bits(List<Expr> masks) {
    Expr all = Const.ofLong(0);
    for (int part = 0; part < masks.size(); part++) {
      Expr mask = masks.get(part);
      all = Exprs.or(all, with(Op.SHL, bits(mask), (long) part * mask.type().lanes()));
    }
    return all;
  }

  /** The number of lanes that are set, as an {@code int}. */
  static Expr count(Expr mask) {
    return mask instanceof Const constant
        ? new Const(Prim.INT, constant.bits() * mask.type().lanes())
        : Exprs.convert(Exprs.of(Op.BIT_COUNT, bits(mask)), Prim.INT);
  }

  static Expr any(List<Expr> masks) {
    Expr all = combine(Op.OR, masks);
    if (all instanceof Const constant) {
      return new Const(Prim.BOOL, constant.bits());
    }
    return all.is(Op.BROADCAST) ? all.arg(0) : Exprs.ne(bits(all), Const.ofLong(0));
  }

  static boolean isFull(Expr mask) {
    return Const.is(mask, 1);
  }

  static List<Expr> and(List<Expr> a, List<Expr> b) {
    return zip(Op.AND, a, b);
  }

  static List<Expr> zip(Op op, List<Expr> a, List<Expr> b) {
    List<Expr> both = new ArrayList<>();
    for (int part = 0; part < a.size(); part++) {
      both.add(Exprs.of(op, a.get(part), b.get(part)));
    }
    return both;
  }

  static List<Expr> select(List<Expr> masks, List<Expr> a, List<Expr> b) {
    List<Expr> chosen = new ArrayList<>();
    for (int part = 0; part < masks.size(); part++) {
      chosen.add(Exprs.select(masks.get(part), a.get(part), b.get(part)));
    }
    return chosen;
  }
}
