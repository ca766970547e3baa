package dev.loopopt.x86.selection;

import static dev.loopopt.x86.machine.Opcode.VPABSB;
import static dev.loopopt.x86.machine.Opcode.VPABSD;
import static dev.loopopt.x86.machine.Opcode.VPABSQ;
import static dev.loopopt.x86.machine.Opcode.VPABSW;
import static dev.loopopt.x86.machine.Opcode.VPADDB;
import static dev.loopopt.x86.machine.Opcode.VPADDD;
import static dev.loopopt.x86.machine.Opcode.VPADDQ;
import static dev.loopopt.x86.machine.Opcode.VPADDSB;
import static dev.loopopt.x86.machine.Opcode.VPADDSW;
import static dev.loopopt.x86.machine.Opcode.VPADDUSB;
import static dev.loopopt.x86.machine.Opcode.VPADDUSW;
import static dev.loopopt.x86.machine.Opcode.VPADDW;
import static dev.loopopt.x86.machine.Opcode.VPANDD;
import static dev.loopopt.x86.machine.Opcode.VPANDND;
import static dev.loopopt.x86.machine.Opcode.VPANDQ;
import static dev.loopopt.x86.machine.Opcode.VPAVGB;
import static dev.loopopt.x86.machine.Opcode.VPAVGW;
import static dev.loopopt.x86.machine.Opcode.VPLZCNTD;
import static dev.loopopt.x86.machine.Opcode.VPLZCNTQ;
import static dev.loopopt.x86.machine.Opcode.VPMADDUBSW;
import static dev.loopopt.x86.machine.Opcode.VPMADDWD;
import static dev.loopopt.x86.machine.Opcode.VPMAXSB;
import static dev.loopopt.x86.machine.Opcode.VPMAXSD;
import static dev.loopopt.x86.machine.Opcode.VPMAXSQ;
import static dev.loopopt.x86.machine.Opcode.VPMAXSW;
import static dev.loopopt.x86.machine.Opcode.VPMAXUB;
import static dev.loopopt.x86.machine.Opcode.VPMAXUW;
import static dev.loopopt.x86.machine.Opcode.VPMINSB;
import static dev.loopopt.x86.machine.Opcode.VPMINSD;
import static dev.loopopt.x86.machine.Opcode.VPMINSQ;
import static dev.loopopt.x86.machine.Opcode.VPMINSW;
import static dev.loopopt.x86.machine.Opcode.VPMINUB;
import static dev.loopopt.x86.machine.Opcode.VPMINUW;
import static dev.loopopt.x86.machine.Opcode.VPMULDQ;
import static dev.loopopt.x86.machine.Opcode.VPMULHUW;
import static dev.loopopt.x86.machine.Opcode.VPMULHW;
import static dev.loopopt.x86.machine.Opcode.VPMULLD;
import static dev.loopopt.x86.machine.Opcode.VPMULLQ;
import static dev.loopopt.x86.machine.Opcode.VPMULLW;
import static dev.loopopt.x86.machine.Opcode.VPMULUDQ;
import static dev.loopopt.x86.machine.Opcode.VPOPCNTB;
import static dev.loopopt.x86.machine.Opcode.VPOPCNTD;
import static dev.loopopt.x86.machine.Opcode.VPOPCNTQ;
import static dev.loopopt.x86.machine.Opcode.VPOPCNTW;
import static dev.loopopt.x86.machine.Opcode.VPORD;
import static dev.loopopt.x86.machine.Opcode.VPORQ;
import static dev.loopopt.x86.machine.Opcode.VPSADBW;
import static dev.loopopt.x86.machine.Opcode.VPSHUFB;
import static dev.loopopt.x86.machine.Opcode.VPSLLQ;
import static dev.loopopt.x86.machine.Opcode.VPSLLW;
import static dev.loopopt.x86.machine.Opcode.VPSRLQ;
import static dev.loopopt.x86.machine.Opcode.VPSRLW;
import static dev.loopopt.x86.machine.Opcode.VPSUBB;
import static dev.loopopt.x86.machine.Opcode.VPSUBD;
import static dev.loopopt.x86.machine.Opcode.VPSUBQ;
import static dev.loopopt.x86.machine.Opcode.VPSUBSB;
import static dev.loopopt.x86.machine.Opcode.VPSUBSW;
import static dev.loopopt.x86.machine.Opcode.VPSUBUSB;
import static dev.loopopt.x86.machine.Opcode.VPSUBUSW;
import static dev.loopopt.x86.machine.Opcode.VPSUBW;
import static dev.loopopt.x86.machine.Opcode.VPXORD;
import static dev.loopopt.x86.machine.Opcode.VPXORQ;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.x86.machine.Opcode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lanewise integer arithmetic. */
final class IntegerLanes {
  private final Values values;
  private final Graph graph;
  private final Shifts shifts;

  IntegerLanes(Values values, Graph graph) {
    this.values = values;
    this.graph = graph;
    this.shifts = new Shifts(values, graph);
  }

  @Nullable Node select(Apply apply) {
    Prim lane = apply.type().lane();
    int size = Graph.size(apply.type());
    Node a = values.of(apply.arg(0));
    Opcode opcode = binary(apply.op(), lane);
    if (apply.is(Op.AND) && (apply.arg(0).is(Op.NOT) || apply.arg(1).is(Op.NOT))) {
      int negated = apply.arg(0).is(Op.NOT) ? 0 : 1;
      Node other = values.of(apply.arg(1 - negated));
      return graph.op(VPANDND, size, values.of(apply.arg(negated).arg(0)), other);
    } else if (opcode != null) {
      return graph.op(opcode, size, a, values.of(apply.arg(1)));
    }
    boolean supported = graph.hasAvx512() || lane != Prim.LONG;
    return switch (apply.op()) {
      case ABS ->
          supported && !lane.isUnsigned()
              ? graph.op(Opcode.forBytes(lane.bytes(), VPABSB, VPABSW, VPABSD, VPABSQ), size, a)
              : null;
      case MUL -> multiply(apply, size);
      case MUL_HIGH -> multiplyHigh(apply, size);
      case SHL, SHR, USHR, ROTATE_LEFT -> shifts.select(apply);
      case BIT_COUNT -> bitCount(a, lane.bytes(), size);
      case LEADING_ZEROS ->
          graph.hasAvx512() && lane.bytes() >= 4
              ? graph.op(Opcode.forBytes(lane.bytes(), VPLZCNTD, VPLZCNTQ), size, a)
              : null;
      case REVERSE_BYTES -> {
        int[] picks = new int[size];
        for (int i = 0; i < size; i++) {
          picks[i] = i ^ (lane.bytes() - 1);
        }
        yield values.shuffles.of(a, picks);
      }
      default -> null;
    };
  }

  /** The one instruction for a binary operation, if there is one. */
  private @Nullable Opcode binary(Op op, Prim lane) {
    boolean longs = lane == Prim.LONG;
    boolean lacking = longs && !graph.hasAvx512();
    return switch (op) {
      case ADD -> Opcode.forBytes(lane.bytes(), VPADDB, VPADDW, VPADDD, VPADDQ);
      case SUB -> Opcode.forBytes(lane.bytes(), VPSUBB, VPSUBW, VPSUBD, VPSUBQ);
      case AND -> longs ? VPANDQ : VPANDD;
      case OR -> longs ? VPORQ : VPORD;
      case XOR -> longs ? VPXORQ : VPXORD;
      case MIN -> lacking ? null : pick(lane, VPMINSB, VPMINUB, VPMINSW, VPMINUW, VPMINSD, VPMINSQ);
      case MAX -> lacking ? null : pick(lane, VPMAXSB, VPMAXUB, VPMAXSW, VPMAXUW, VPMAXSD, VPMAXSQ);
      case ADD_SATURATED -> pick(lane, VPADDSB, VPADDUSB, VPADDSW, VPADDUSW);
      case SUB_SATURATED -> pick(lane, VPSUBSB, VPSUBUSB, VPSUBSW, VPSUBUSW);
      case AVERAGE -> lane == Prim.UBYTE ? VPAVGB : lane == Prim.CHAR ? VPAVGW : null;
      default -> null;
    };
  }

  /** The choices follow the order of the integer types, from {@code BYTE}. */
  private static @Nullable Opcode pick(Prim lane, Opcode... choices) {
    int position =
        List.of(Prim.BYTE, Prim.UBYTE, Prim.SHORT, Prim.CHAR, Prim.INT, Prim.LONG).indexOf(lane);
    return position < choices.length ? choices[position] : null;
  }

  private Node multiply(Apply apply, int size) {
    Node a = values.of(apply.arg(0));
    Node b = values.of(apply.arg(1));
    Prim lane = apply.type().lane();
    if (apply.arg(1) instanceof Const factor && Long.bitCount(factor.bits()) == 1) {
      return values.of(Raw.of(Op.SHL, apply.arg(0), Long.numberOfTrailingZeros(factor.bits())));
    } else if (lane.bytes() == 1) {
      Node odd = graph.op(VPMULLW, size, graph.op(VPSRLW, size, 8, a), oddBytes(b, size));
      return graph.op(VPORD, size, evenBytes(graph.op(VPMULLW, size, a, b), size), odd);
    } else if (lane != Prim.LONG) {
      return graph.op(lane == Prim.INT ? VPMULLD : VPMULLW, size, a, b);
    } else if (fitsInt(apply.arg(0)) && fitsInt(apply.arg(1))) {
      return graph.op(VPMULDQ, size, a, b);
    } else if (graph.hasAvx512()) {
      return graph.op(VPMULLQ, size, a, b);
    }
    Node cross =
        graph.op(
            VPADDQ,
            size,
            graph.op(VPMULUDQ, size, graph.op(VPSRLQ, size, 32, a), b),
            graph.op(VPMULUDQ, size, a, graph.op(VPSRLQ, size, 32, b)));
    return graph.op(
        VPADDQ, size, graph.op(VPMULUDQ, size, a, b), graph.op(VPSLLQ, size, 32, cross));
  }

  static boolean fitsInt(Expr value) {
    if (value instanceof Const constant) {
      return constant.bits() == (int) constant.bits();
    } else if (value.is(Op.BROADCAST)) {
      return fitsInt(value.arg(0));
    }
    return value.is(Op.CONVERT)
        && value.arg(0).type().lane().isInteger()
        && value.arg(0).type().lane() != Prim.LONG;
  }

  private Node multiplyHigh(Apply apply, int size) {
    Node a = values.of(apply.arg(0));
    Node b = values.of(apply.arg(1));
    Prim lane = apply.type().lane();
    Opcode words = lane.isUnsigned() ? VPMULHUW : VPMULHW;
    if (lane.bytes() == 2) {
      return graph.op(words, size, a, b);
    } else if (lane.bytes() == 1) {
      // The high half of the product of two upper bytes is their whole product.
      Node even = graph.op(words, size, graph.op(VPSLLW, size, 8, a), graph.op(VPSLLW, size, 8, b));
      Node odd = graph.op(words, size, oddBytes(a, size), oddBytes(b, size));
      return graph.op(VPORD, size, graph.op(VPSRLW, size, 8, even), oddBytes(odd, size));
    } else if (lane == Prim.LONG) {
      return multiplyHighLongs(apply, a, b, size);
    }
    Node even = graph.op(VPMULDQ, size, a, b);
    Node odd =
        graph.op(VPMULDQ, size, graph.op(VPSRLQ, size, 32, a), graph.op(VPSRLQ, size, 32, b));
    int[] picks = new int[size];
    for (int i = 0; i < size; i++) {
      picks[i] = (i & 4) == 0 ? i + 4 : Picks.SECOND + i;
    }
    return values.shuffles.of(even, odd, picks);
  }

  /** Long multiplication in unsigned 32-bit digits, then a correction for each negative factor. */
  private Node multiplyHighLongs(Apply apply, Node a, Node b, int size) {
    Node aHigh = graph.op(VPSRLQ, size, 32, a);
    Node bHigh = graph.op(VPSRLQ, size, 32, b);
    Node first = plusCarry(graph.op(VPMULUDQ, size, aHigh, b), graph.op(VPMULUDQ, size, a, b));
    Node firstLow = graph.op(VPANDQ, size, first, graph.splat(size, 8, 0xFFFFFFFFL));
    Node second = graph.op(VPADDQ, size, graph.op(VPMULUDQ, size, a, bHigh), firstLow);
    Node unsigned = plusCarry(plusCarry(graph.op(VPMULUDQ, size, aHigh, bHigh), first), second);
    Expr product = values.name(unsigned, apply.type());
    for (int i = 0; i < 2; i++) {
      Expr corrected = Raw.of(Op.SUB, product, apply.arg(1 - i));
      product = Raw.of(Op.SELECT, Raw.of(Op.LT, apply.arg(i), 0), corrected, product);
    }
    return values.of(product);
  }

  private Node plusCarry(Node sum, Node lower) {
    return graph.op(VPADDQ, sum.size, sum, graph.op(VPSRLQ, sum.size, 32, lower));
  }

  private Node evenBytes(Node words, int size) {
    return graph.op(VPANDD, size, words, graph.splat(size, 2, 0x00FF));
  }

  private Node oddBytes(Node words, int size) {
    return graph.op(VPANDD, size, words, graph.splat(size, 2, 0xFF00));
  }

  /** Without an instruction, looks up each half of each byte, and adds the bytes of a lane. */
  private Node bitCount(Node value, int lane, int size) {
    if (graph.hasExtensions()) {
      return graph.op(Opcode.forBytes(lane, VPOPCNTB, VPOPCNTW, VPOPCNTD, VPOPCNTQ), size, value);
    }
    long[] counts = new long[size];
    for (int i = 0; i < size; i++) {
      counts[i] = Integer.bitCount(i & 15);
    }
    Node table = graph.lanes(1, counts);
    Node nibble = graph.splat(size, 1, 15);
    Node low = graph.op(VPANDD, size, value, nibble);
    Node high = graph.op(VPANDD, size, graph.op(VPSRLW, size, 4, value), nibble);
    Node bytes =
        graph.op(
            VPADDB,
            size,
            graph.op(VPSHUFB, size, table, low),
            graph.op(VPSHUFB, size, table, high));
    Node words = graph.op(VPMADDUBSW, size, bytes, graph.splat(size, 1, 1));
    return switch (lane) {
      case 1 -> bytes;
      case 2 -> words;
      case 4 -> graph.op(VPMADDWD, size, words, graph.splat(size, 2, 1));
      default -> graph.op(VPSADBW, size, bytes, graph.zero());
    };
  }
}
