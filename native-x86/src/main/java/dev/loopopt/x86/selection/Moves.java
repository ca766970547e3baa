package dev.loopopt.x86.selection;

import static dev.loopopt.x86.machine.Opcode.VMOVD;
import static dev.loopopt.x86.machine.Opcode.VMOVD_OUT;
import static dev.loopopt.x86.machine.Opcode.VMOVQ;
import static dev.loopopt.x86.machine.Opcode.VMOVQ_OUT;
import static dev.loopopt.x86.machine.Opcode.VPBROADCASTB;
import static dev.loopopt.x86.machine.Opcode.VPBROADCASTD;
import static dev.loopopt.x86.machine.Opcode.VPBROADCASTQ;
import static dev.loopopt.x86.machine.Opcode.VPBROADCASTW;
import static dev.loopopt.x86.machine.Opcode.VPMADDWD;
import static dev.loopopt.x86.machine.Opcode.VPSADBW;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import dev.loopopt.x86.machine.Bank;
import dev.loopopt.x86.machine.Opcode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The operations that move values between lanes, or between scalars and vectors. */
final class Moves {
  private static final int XMM = 16;

  private final Values values;
  private final Graph graph;
  private final Lookups lookups;

  Moves(Values values, Graph graph) {
    this.values = values;
    this.graph = graph;
    this.lookups = new Lookups(values, graph);
  }

  /** The bits of each operand of {@link Op#LANES}. */
  static long[] constants(Apply lanes) {
    long[] bits = new long[lanes.args().size()];
    for (int i = 0; i < bits.length; i++) {
      if (!(lanes.arg(i) instanceof Const constant)) {
        throw Values.unsupported(lanes);
      }
      bits[i] = constant.bits();
    }
    return bits;
  }

  /** A scalar's bits at the bottom of a vector register. */
  Node toVector(Node scalar, Prim type) {
    return scalar.bank == Bank.VECTOR
        ? scalar
        : graph.op(type.bytes() == 8 ? VMOVQ : VMOVD, XMM, scalar);
  }

  /** The bottom of a register in a general one. */
  Node toGeneral(Node value, Prim type) {
    return value.bank == Bank.GENERAL
        ? value
        : graph.op(type.bytes() == 8 ? VMOVQ_OUT : VMOVD_OUT, XMM, value);
  }

  @Nullable Node select(Apply apply) {
    Type type = apply.type();
    Expr first = apply.arg(0);
    if (Values.isMask(first.type())) {
      return apply.is(Op.MASK_BITS) ? values.masks.bits(first) : null;
    }
    int size = Graph.size(type);
    Prim lane = type.lane();
    return switch (apply.op()) {
      case BROADCAST -> {
        Opcode opcode =
            Opcode.forBytes(lane.bytes(), VPBROADCASTB, VPBROADCASTW, VPBROADCASTD, VPBROADCASTQ);
        yield graph.op(opcode, size, toVector(values.of(first), lane));
      }
      case LANES -> graph.lanes(lane.bytes(), constants(apply));
      case REINTERPRET -> reinterpret(values.of(first), type);
      case EXTRACT -> reinterpret(shuffle(first, first, positions(apply, apply.arg(1))), type);
      case SHUFFLE -> shuffle(first, apply.arg(1), positions(apply, apply.arg(2)));
      case PERMUTE -> lookups.permute(first, apply.arg(1));
      case COMPRESS, EXPAND -> lookups.compact(apply);
      case MUL_ADD_PAIRS -> graph.op(VPMADDWD, size, values.of(first), values.of(apply.arg(1)));
      case SUM_ABS_DIFFS -> sumDistances(apply);
      default -> throw Values.unsupported(apply);
    };
  }

  private Node sumDistances(Apply apply) {
    int size = Graph.size(apply.arg(0).type());
    Node sums = graph.op(VPSADBW, size, values.of(apply.arg(0)), values.of(apply.arg(1)));
    return reinterpret(sums, apply.type());
  }

  private Node reinterpret(Node bits, Type type) {
    if (Graph.bank(type) == Bank.VECTOR) {
      return toVector(bits, Graph.bytes(type) == 8 ? Prim.LONG : Prim.INT);
    }
    return values.scalars.wrap(toGeneral(bits, type.lane()), type.lane());
  }

  private static long[] positions(Apply reader, Expr positions) {
    if (positions instanceof Const same) {
      long[] all = new long[same.type().lanes()];
      Arrays.fill(all, same.bits());
      return all;
    } else if (positions instanceof Apply lanes && lanes.is(Op.LANES)) {
      return constants(lanes);
    }
    throw Values.unsupported(reader);
  }

  private Node shuffle(Expr first, Expr second, long[] positions) {
    int lanes = first.type().lanes();
    int width = first.type().lane().bytes();
    int[] picks = new int[positions.length * width];
    for (int i = 0; i < picks.length; i++) {
      int position = (int) positions[i / width];
      picks[i] =
          position < 0
              ? Picks.ZERO
              : position / lanes * Picks.SECOND + position % lanes * width + i % width;
    }
    return values.shuffles.of(values.of(first), values.of(second), picks);
  }
}
