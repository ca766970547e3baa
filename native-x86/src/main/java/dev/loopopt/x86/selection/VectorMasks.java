package dev.loopopt.x86.selection;

import static dev.loopopt.x86.machine.Opcode.VBLENDVPS;
import static dev.loopopt.x86.machine.Opcode.VCMPPD_VEX;
import static dev.loopopt.x86.machine.Opcode.VCMPPS_VEX;
import static dev.loopopt.x86.machine.Opcode.VMOVMSKPD;
import static dev.loopopt.x86.machine.Opcode.VMOVMSKPS;
import static dev.loopopt.x86.machine.Opcode.VMOVQ_LOW;
import static dev.loopopt.x86.machine.Opcode.VPANDD;
import static dev.loopopt.x86.machine.Opcode.VPANDND;
import static dev.loopopt.x86.machine.Opcode.VPBLENDVB;
import static dev.loopopt.x86.machine.Opcode.VPCMPEQB;
import static dev.loopopt.x86.machine.Opcode.VPCMPEQD;
import static dev.loopopt.x86.machine.Opcode.VPCMPEQQ;
import static dev.loopopt.x86.machine.Opcode.VPCMPEQW;
import static dev.loopopt.x86.machine.Opcode.VPCMPGTB;
import static dev.loopopt.x86.machine.Opcode.VPCMPGTD;
import static dev.loopopt.x86.machine.Opcode.VPCMPGTQ;
import static dev.loopopt.x86.machine.Opcode.VPCMPGTW;
import static dev.loopopt.x86.machine.Opcode.VPMOVMSKB;
import static dev.loopopt.x86.machine.Opcode.VPORD;
import static dev.loopopt.x86.machine.Opcode.VPXORD;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.x86.machine.Bank;
import dev.loopopt.x86.machine.Opcode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Masks on AVX2: lanes of all ones or all zeros in a vector register. A mask is computed at the
 * lane width of the comparisons in it, and resized for each use.
 */
final class VectorMasks implements Masks {
  private static final int XMM = 16;

  /** The width of a mask that can be computed at any. */
  private static final int ANY = 0;

  /** A mask or its complement. Most readers can take either, which saves the negation. */
  private record Lanes(Node node, boolean inverted) {
    Lanes negated() {
      return new Lanes(node, !inverted);
    }
  }

  private final Values values;
  private final Graph graph;
  private final Map<Expr, Integer> widths = new HashMap<>();
  private final Map<List<?>, Lanes> known = new HashMap<>();

  VectorMasks(Values values, Graph graph) {
    this.values = values;
    this.graph = graph;
  }

  @Override
  public Node declare(Var variable, Expr mostly, Expr also, int depth) {
    int width = expectedWidth(mostly);
    width = width != ANY ? width : widthOrDefault(also);
    widths.put(variable, width);
    return new Node(Node.Kind.VARIABLE, Bank.VECTOR, size(variable, width), depth);
  }

  @Override
  public Node like(Var variable, Expr mask) {
    return upright(mask, width(variable, widths));
  }

  @Override
  public Node exactly(Expr mask, Type data) {
    Node node = upright(mask, data.lane().bytes());
    return Graph.bytes(data) < XMM ? graph.op(VMOVQ_LOW, XMM, node) : node;
  }

  @Override
  public Node select(Expr mask, Expr then, Expr otherwise) {
    if (updates(then, otherwise)) {
      return update(mask, (Apply) then, otherwise);
    } else if (updates(otherwise, then)) {
      return update(Raw.of(Op.NOT, mask), (Apply) otherwise, then);
    }
    int width = then.type().lane().bytes();
    int size = Graph.size(then.type());
    Lanes lanes = of(mask, width);
    Node set = values.of(lanes.inverted ? otherwise : then);
    Node clear = values.of(lanes.inverted ? then : otherwise);
    if (clear.isZero()) {
      return graph.op(VPANDD, size, lanes.node, set);
    } else if (set.isZero()) {
      return graph.op(VPANDND, size, lanes.node, clear);
    }
    return graph.op(width < 4 ? VPBLENDVB : VBLENDVPS, size, clear, set, lanes.node);
  }

  /** Whether a value is {@code old} combined with an operand that changes nothing if zero. */
  private static boolean updates(Expr value, Expr old) {
    boolean either = value.is(Op.ADD) || value.is(Op.OR) || value.is(Op.XOR);
    return value.type().lane().isInteger()
        && (either ? value.args().contains(old) : value.is(Op.SUB) && value.arg(0).equals(old));
  }

  /** Masks the operand, which is cheaper than a blend and off the chain through {@code old}. */
  private Node update(Expr mask, Apply update, Expr old) {
    Type type = old.type();
    Expr operand = update.arg(update.arg(0).equals(old) ? 1 : 0);
    Lanes lanes = of(mask, type.lane().bytes());
    if (update.is(Op.ADD) && Const.is(operand, 1) && !lanes.inverted) {
      return values.of(Raw.of(Op.SUB, old, values.name(lanes.node, type)));
    }
    return values.of(Raw.of(update.op(), old, Raw.of(Op.SELECT, mask, operand, Const.zero(type))));
  }

  @Override
  public Node bits(Expr mask) {
    int width = widthOrDefault(mask);
    width = width == 2 ? 1 : width;
    Lanes lanes = of(mask, width);
    Opcode opcode = width == 1 ? VPMOVMSKB : Opcode.forBytes(width, VMOVMSKPS, VMOVMSKPD);
    return ownBits(graph.op(opcode, size(mask, width), lanes.node), lanes, mask.type().lanes());
  }

  @Override
  public Condition isEmpty(Expr mask) {
    int width = widthOrDefault(mask);
    Lanes lanes = of(mask, width);
    Node signs = graph.op(VPMOVMSKB, size(mask, width), lanes.node);
    return values.conditions.isSet(ownBits(signs, lanes, mask.type().lanes() * width)).negated();
  }

  /** The first {@code count} of the sign bits, the right way up. */
  private Node ownBits(Node signs, Lanes lanes, int count) {
    int own = (int) ((1L << count) - 1);
    int lane = signs.opcode == VPMOVMSKB ? 1 : signs.opcode == VMOVMSKPS ? 4 : 8;
    Node bits = count * lane < XMM ? graph.op(Opcode.AND_CONSTANT, 4, own, signs) : signs;
    return lanes.inverted ? graph.op(Opcode.XOR_CONSTANT, 4, own, bits) : bits;
  }

  private static int size(Expr mask, int width) {
    return Math.max(XMM, mask.type().lanes() * width);
  }

  private int widthOrDefault(Expr mask) {
    int width = expectedWidth(mask);
    return width != ANY ? width : Math.min(4, 2 * XMM / mask.type().lanes());
  }

  /** Remembers nothing, because variables in the mask may not be declared yet. */
  private int expectedWidth(Expr mask) {
    return width(mask, new HashMap<>());
  }

  private int width(Expr mask, Map<Expr, Integer> seen) {
    Integer width = widths.getOrDefault(mask, seen.get(mask));
    if (width == null) {
      width = RegisterMasks.isComparison(mask) ? mask.arg(0).type().lane().bytes() : ANY;
      for (Expr arg : mask.args()) {
        width = arg.type().equals(mask.type()) ? Math.max(width, width(arg, seen)) : width;
      }
      seen.put(mask, width);
    }
    return width;
  }

  private Node upright(Expr mask, int width) {
    Lanes lanes = of(mask, width);
    int size = size(mask, width);
    return lanes.inverted
        ? graph.op(VPXORD, size, lanes.node, graph.splat(size, 1, -1))
        : lanes.node;
  }

  private Lanes of(Expr mask, int width) {
    List<?> key = List.of(mask, width);
    Lanes lanes = known.get(key);
    if (lanes == null) {
      values.requireFits(mask.type());
      int own = width(mask, widths);
      lanes = own == ANY || own == width ? compute(mask, width) : resize(mask, own, width);
      known.put(key, lanes);
    }
    return lanes;
  }

  private Lanes resize(Expr mask, int from, int to) {
    Lanes lanes = of(mask, from);
    int count = mask.type().lanes();
    Node resized =
        to > from
            ? values.conversions.widen(lanes.node, count, from, to, false)
            : values.conversions.pack(lanes.node, count, from, signed(to));
    return new Lanes(resized, lanes.inverted);
  }

  private static Prim signed(int bytes) {
    return bytes == 1 ? Prim.BYTE : bytes == 2 ? Prim.SHORT : bytes == 4 ? Prim.INT : Prim.LONG;
  }

  private Lanes compute(Expr mask, int width) {
    int size = size(mask, width);
    if (mask instanceof Const constant) {
      return new Lanes(graph.splat(size, 1, -constant.bits()), false);
    } else if (RegisterMasks.isComparison(mask)) {
      return compare((Apply) mask, size);
    }
    if (!(mask instanceof Apply apply)) {
      return new Lanes(values.of(mask), false);
    }
    Expr first = apply.arg(0);
    Type type = mask.type().withLane(signed(width));
    return switch (apply.op()) {
      case NOT -> of(first, width).negated();
      case AND -> both(of(first, width), of(apply.arg(1), width), size);
      case OR ->
          both(of(first, width).negated(), of(apply.arg(1), width).negated(), size).negated();
      case XOR -> {
        Lanes a = of(first, width);
        Lanes b = of(apply.arg(1), width);
        yield new Lanes(graph.op(VPXORD, size, a.node, b.node), a.inverted != b.inverted);
      }
      case BROADCAST -> {
        Expr ones = Raw.of(Op.NEG, Raw.convert(first, type.lane()));
        yield new Lanes(values.of(Raw.as(Op.BROADCAST, type, ones)), false);
      }
      case FIRST_LANES -> firstLanes(apply, type);
      case LANES -> {
        long[] lanes = Moves.constants(apply);
        for (int i = 0; i < lanes.length; i++) {
          lanes[i] = -lanes[i];
        }
        yield new Lanes(graph.lanes(width, lanes), false);
      }
      default -> of(Expansions.expand(apply), width);
    };
  }

  private Lanes firstLanes(Apply mask, Type type) {
    long[] numbers = new long[type.lanes()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = i;
    }
    int width = type.lane().bytes();
    Expr count = Raw.convert(width < 4 ? Masks.activeLanes(mask) : mask.arg(0), type.lane());
    Expr positions = values.name(graph.lanes(width, numbers), type);
    return of(Raw.of(Op.LT, positions, Raw.as(Op.BROADCAST, type, count)), width);
  }

  private Lanes both(Lanes a, Lanes b, int size) {
    if (a.inverted == b.inverted) {
      return new Lanes(graph.op(a.inverted ? VPORD : VPANDD, size, a.node, b.node), a.inverted);
    }
    return b.inverted
        ? both(b, a, size)
        : new Lanes(graph.op(VPANDND, size, a.node, b.node), false);
  }

  /** Integers have only "equal" and a signed "greater". */
  private Lanes compare(Apply compare, int size) {
    Expr left = compare.arg(0);
    Expr right = compare.arg(1);
    Prim lane = left.type().lane();
    int width = lane.bytes();
    Node a = values.of(left);
    Node b = values.of(right);
    if (lane.isFloating()) {
      Opcode opcode = Opcode.forBytes(width, VCMPPS_VEX, VCMPPD_VEX);
      int predicate = RegisterMasks.predicate(compare.op(), false, lane);
      return new Lanes(graph.op(opcode, size, predicate, a, b), false);
    } else if (compare.is(Op.EQ)) {
      Opcode equal = Opcode.forBytes(width, VPCMPEQB, VPCMPEQW, VPCMPEQD, VPCMPEQQ);
      return new Lanes(graph.op(equal, size, a, b), false);
    } else if (lane.isUnsigned()) {
      Op bound = compare.is(Op.LE) ? Op.MIN : Op.MAX;
      Lanes reached = of(Raw.of(Op.EQ, Raw.of(bound, left, right), left), width);
      return compare.is(Op.LE) ? reached : reached.negated();
    }
    Opcode greater = Opcode.forBytes(width, VPCMPGTB, VPCMPGTW, VPCMPGTD, VPCMPGTQ);
    return compare.is(Op.LT)
        ? new Lanes(graph.op(greater, size, b, a), false)
        : new Lanes(graph.op(greater, size, a, b), true);
  }
}
