package dev.loopopt.vector;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Body;
import dev.loopopt.ir.Cloner;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Replaces vector code that only moves bytes by one shuffle, where that is cheaper. Shifts by whole
 * bytes, byte masks, zero extension, truncation and sums of disjoint bytes all only move bytes.
 */
final class ByteShuffles extends Cloner {
  /** One byte of a vector. */
  private record Origin(Expr vector, int position) {}

  private static final Origin ZERO = new Origin(Const.FALSE, -1);

  /** A copy of a sign, which no shuffle can make. It is harmless if it is shifted or masked out. */
  private static final Origin SIGN = new Origin(Const.FALSE, -2);

  /** Where each byte of a value comes from, and the operations that bring it there. */
  private record Moves(List<Origin> bytes, Set<Apply> operations) {}

  private final Target target;
  private final Map<Expr, Moves> known = new HashMap<>();

  private ByteShuffles(Target target) {
    this.target = target;
  }

  static Body apply(Body body, Target target) {
    return new ByteShuffles(target).body(body);
  }

  @Override
  protected Expr rewrite(Apply source, List<Expr> args) {
    Expr shuffle = isData(source) ? shuffle(source) : null;
    return shuffle != null ? shuffle : super.rewrite(source, args);
  }

  private static boolean isData(Expr value) {
    return value.type() instanceof Type.Vector && value.type().lane().isInteger();
  }

  private @Nullable Expr shuffle(Apply value) {
    Moves moves = moves(value);
    if (moves.operations.size() < 2) {
      return null;
    }
    List<Expr> sources = new ArrayList<>();
    for (Origin origin : moves.bytes) {
      if (origin.position == SIGN.position) {
        return null;
      }
      if (origin.position >= 0 && !sources.contains(origin.vector)) {
        sources.add(origin.vector);
      }
    }
    if (sources.isEmpty() || sources.size() > 2) {
      return null;
    }
    Expr a = Vectors.reinterpret(expr(sources.get(0)), Prim.BYTE);
    Expr b = Vectors.reinterpret(expr(sources.get(sources.size() - 1)), Prim.BYTE);
    if (!a.type().equals(b.type())) {
      return null;
    }
    int size = a.type().lanes();
    Expr shuffle =
        Vectors.shuffle(
            a,
            b,
            moves.bytes.size(),
            k -> {
              Origin origin = moves.bytes.get(k);
              return origin.position < 0
                  ? -1
                  : sources.indexOf(origin.vector) * size + origin.position;
            });
    double before = 0;
    for (Apply operation : moves.operations) {
      before += cycles(operation);
    }
    boolean cheaper = shuffle.equals(a) || cycles((Apply) shuffle) < before;
    return cheaper ? Vectors.reinterpret(shuffle, value.type().lane()) : null;
  }

  private double cycles(Apply operation) {
    return target.supports(operation) ? target.cycles(operation) : Double.POSITIVE_INFINITY;
  }

  private Moves moves(Expr value) {
    Moves moves = known.get(value);
    if (moves == null) {
      moves = value instanceof Apply apply && isData(value) ? operation(apply) : null;
      if (moves == null) {
        List<Origin> own = new ArrayList<>();
        for (int k = 0; k < Vectors.bytes(value); k++) {
          own.add(Const.is(value, 0) ? ZERO : new Origin(value, k));
        }
        moves = new Moves(own, Set.of());
      }
      known.put(value, moves);
    }
    return moves;
  }

  private @Nullable Moves operation(Apply apply) {
    boolean twoSources =
        apply.is(Op.OR) || apply.is(Op.XOR) || apply.is(Op.ADD) || apply.is(Op.SHUFFLE);
    boolean oneSource =
        switch (apply.op()) {
          case CONVERT, REINTERPRET, REVERSE_BYTES -> true;
          case AND -> apply.arg(1) instanceof Const;
          case SHL, SHR, USHR -> apply.arg(1) instanceof Const count && count.bits() % 8 == 0;
          default -> false;
        };
    if (!(oneSource || twoSources) || !isData(apply.arg(0))) {
      return null;
    }
    Moves a = moves(apply.arg(0));
    Moves b = twoSources ? moves(apply.arg(1)) : a;
    List<Origin> bytes = new ArrayList<>();
    for (int k = 0; k < Vectors.bytes(apply); k++) {
      Origin origin = origin(apply, k, a.bytes, b.bytes);
      if (origin == null) {
        return null;
      }
      bytes.add(origin);
    }
    Set<Apply> operations = new LinkedHashSet<>(a.operations);
    operations.addAll(b.operations);
    operations.add(apply);
    return new Moves(bytes, operations);
  }

  private static @Nullable Origin origin(Apply apply, int k, List<Origin> a, List<Origin> b) {
    int size = apply.type().lane().bytes();
    int lane = k / size;
    int place = k % size;
    Prim operand = apply.arg(0).type().lane();
    long constant = apply.args().size() == 2 && apply.arg(1) instanceof Const c ? c.bits() : 0;
    int shift = (int) (constant & (size * 8 - 1)) / 8;
    Origin extension = operand.isUnsigned() || apply.is(Op.USHR) ? ZERO : SIGN;
    return switch (apply.op()) {
      case REINTERPRET -> a.get(k);
      case REVERSE_BYTES -> a.get(lane * size + size - 1 - place);
      case CONVERT -> place < operand.bytes() ? a.get(lane * operand.bytes() + place) : extension;
      case SHL -> place >= shift ? a.get(k - shift) : ZERO;
      case SHR, USHR -> place + shift < size ? a.get(k + shift) : extension;
      case AND -> {
        long mask = constant >> (8 * place) & 0xff;
        yield mask == 0 ? ZERO : mask == 0xff ? a.get(k) : null;
      }
      case SHUFFLE -> {
        int from = (int) ((Const) apply.arg(2).arg(lane)).bits() * size + place;
        yield from < 0 ? ZERO : from < a.size() ? a.get(from) : b.get(from - a.size());
      }
      default ->
          a.get(k).position == ZERO.position
              ? b.get(k)
              : b.get(k).position == ZERO.position ? a.get(k) : null;
    };
  }
}
