package dev.loopopt.x86.selection;

import static dev.loopopt.x86.machine.Opcode.KANDNQ;
import static dev.loopopt.x86.machine.Opcode.KANDQ;
import static dev.loopopt.x86.machine.Opcode.KMOVB_OUT;
import static dev.loopopt.x86.machine.Opcode.KMOVD_OUT;
import static dev.loopopt.x86.machine.Opcode.KMOVQ_IN;
import static dev.loopopt.x86.machine.Opcode.KMOVQ_OUT;
import static dev.loopopt.x86.machine.Opcode.KMOVW_OUT;
import static dev.loopopt.x86.machine.Opcode.KNOTQ;
import static dev.loopopt.x86.machine.Opcode.KORQ;
import static dev.loopopt.x86.machine.Opcode.KORTESTB;
import static dev.loopopt.x86.machine.Opcode.KORTESTD;
import static dev.loopopt.x86.machine.Opcode.KORTESTQ;
import static dev.loopopt.x86.machine.Opcode.KORTESTW;
import static dev.loopopt.x86.machine.Opcode.KXORQ;
import static dev.loopopt.x86.machine.Opcode.VCMPPD;
import static dev.loopopt.x86.machine.Opcode.VCMPPS;
import static dev.loopopt.x86.machine.Opcode.VMOVDQU16;
import static dev.loopopt.x86.machine.Opcode.VMOVDQU32;
import static dev.loopopt.x86.machine.Opcode.VMOVDQU64;
import static dev.loopopt.x86.machine.Opcode.VMOVDQU8;
import static dev.loopopt.x86.machine.Opcode.VPCMPB;
import static dev.loopopt.x86.machine.Opcode.VPCMPD;
import static dev.loopopt.x86.machine.Opcode.VPCMPQ;
import static dev.loopopt.x86.machine.Opcode.VPCMPUB;
import static dev.loopopt.x86.machine.Opcode.VPCMPUW;
import static dev.loopopt.x86.machine.Opcode.VPCMPW;
import static dev.loopopt.x86.machine.Opcode.VPTESTMB;
import static dev.loopopt.x86.machine.Opcode.VPTESTMD;
import static dev.loopopt.x86.machine.Opcode.VPTESTMQ;
import static dev.loopopt.x86.machine.Opcode.VPTESTMW;
import static dev.loopopt.x86.machine.Opcode.VPTESTNMB;
import static dev.loopopt.x86.machine.Opcode.VPTESTNMD;
import static dev.loopopt.x86.machine.Opcode.VPTESTNMQ;
import static dev.loopopt.x86.machine.Opcode.VPTESTNMW;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import dev.loopopt.ir.Var;
import dev.loopopt.x86.machine.Bank;
import dev.loopopt.x86.machine.ConditionCode;
import dev.loopopt.x86.machine.Form;
import dev.loopopt.x86.machine.Opcode;
import java.util.HashMap;
import java.util.Map;

/** Masks in AVX-512's mask registers, where the width of the lanes does not matter. */
final class RegisterMasks implements Masks {
  private static final int NEGATED_PREDICATE = 4;

  private final Values values;
  private final Graph graph;
  private final Map<Expr, Node> plain = new HashMap<>();
  private final Map<Expr, Node> inverted = new HashMap<>();

  RegisterMasks(Values values, Graph graph) {
    this.values = values;
    this.graph = graph;
  }

  static Opcode move(int laneBytes) {
    return Opcode.forBytes(laneBytes, VMOVDQU8, VMOVDQU16, VMOVDQU32, VMOVDQU64);
  }

  @Override
  public Node declare(Var variable, Expr mostly, Expr also, int depth) {
    return new Node(Node.Kind.VARIABLE, Bank.MASK, 8, depth);
  }

  @Override
  public Node like(Var variable, Expr mask) {
    return of(mask, false);
  }

  @Override
  public Node exactly(Expr mask, Type data) {
    return Graph.bytes(data) == Graph.size(data) ? of(mask, false) : trimmed(mask);
  }

  private Node trimmed(Expr mask) {
    long own = (1L << mask.type().lanes()) - 1;
    return graph.op(KANDQ, 8, of(mask, false), graph.maskBits(own));
  }

  @Override
  public Node select(Expr mask, Expr then, Expr otherwise) {
    Type type = then.type();
    Node a = values.of(then);
    Node b = values.of(otherwise);
    boolean swap = !absorbs(a, b, type) && (absorbs(b, a, type) || a.isZero() || mask.is(Op.NOT));
    Node chosen = swap ? b : a;
    Node fallback = swap ? a : b;
    if (!absorbs(chosen, fallback, type)) {
      chosen = graph.op(move(type.lane().bytes()), Graph.size(type), chosen);
    }
    return graph.masked(chosen, of(mask, swap), fallback);
  }

  /** Whether the instruction that computes a value can do the selecting too. */
  private static boolean absorbs(Node value, Node fallback, Type type) {
    return value.kind == Node.Kind.PURE
        && value.mask == null
        && value.size == Graph.size(type)
        && value.opcode.traits().maskedLane() == type.lane().bytes()
        && value.opcode.traits().cycles() <= 1
        && (fallback.isZero() || value.inputs.contains(fallback));
  }

  @Override
  public Node bits(Expr mask) {
    Opcode opcode = Opcode.forBytes(maskBytes(mask), KMOVB_OUT, KMOVW_OUT, KMOVD_OUT, KMOVQ_OUT);
    return graph.op(opcode, 4, wholeBytes(mask));
  }

  @Override
  public Condition isEmpty(Expr mask) {
    Opcode opcode = Opcode.forBytes(maskBytes(mask), KORTESTB, KORTESTW, KORTESTD, KORTESTQ);
    Node first = wholeBytes(mask.is(Op.OR) ? mask.arg(0) : mask);
    Node second = mask.is(Op.OR) ? wholeBytes(mask.arg(1)) : first;
    return new Condition.Flags(graph.op(opcode, 4, first, second), ConditionCode.EQUAL);
  }

  private static int maskBytes(Expr mask) {
    return Math.max(1, mask.type().lanes() / 8);
  }

  private Node wholeBytes(Expr mask) {
    return mask.type().lanes() < 8 ? trimmed(mask) : of(mask, false);
  }

  private Node of(Expr mask, boolean negated) {
    Map<Expr, Node> known = negated ? inverted : plain;
    Node node = known.get(mask);
    if (node == null) {
      values.requireFits(mask.type());
      node = compute(mask, negated);
      known.put(mask, node);
    }
    return node;
  }

  private Node compute(Expr mask, boolean negated) {
    if (mask instanceof Const constant) {
      return graph.maskBits((constant.bits() != 0) != negated ? -1 : 0);
    } else if (mask.is(Op.NOT)) {
      return of(mask.arg(0), !negated);
    } else if (isComparison(mask)) {
      return compare((Apply) mask, negated);
    } else if (mask.is(negated ? Op.OR : Op.AND)) {
      return both(mask.arg(0), mask.arg(1), negated);
    } else if (negated) {
      return graph.op(KNOTQ, 8, of(mask, false));
    }
    if (!(mask instanceof Apply apply)) {
      return values.of(mask);
    }
    return switch (apply.op()) {
      case OR -> graph.op(KORQ, 8, of(mask.arg(0), false), of(mask.arg(1), false));
      case XOR -> graph.op(KXORQ, 8, of(mask.arg(0), false), of(mask.arg(1), false));
      case BROADCAST -> graph.op(KMOVQ_IN, 8, graph.op(Opcode.NEG, 8, asLong(mask.arg(0))));
      case FIRST_LANES -> {
        Node count = values.of(Masks.activeLanes(mask));
        yield graph.op(KMOVQ_IN, 8, graph.op(Opcode.BZHI, 8, graph.integer(-1), count));
      }
      case LANES -> {
        long bits = 0;
        long[] lanes = Moves.constants(apply);
        for (int i = 0; i < lanes.length; i++) {
          bits |= lanes[i] << i;
        }
        yield graph.maskBits(bits);
      }
      default -> of(Expansions.expand(apply), false);
    };
  }

  private Node asLong(Expr value) {
    return values.of(Raw.convert(value, Prim.LONG));
  }

  /** A comparison can run under the other mask. */
  private Node both(Expr first, Expr second, boolean negated) {
    Node a = of(first, negated);
    Node b = of(second, negated);
    for (int turn = 0; turn < 2; turn++) {
      Node one = turn == 0 ? b : a;
      Node other = turn == 0 ? a : b;
      if (one.opcode.form() == Form.K_VV && one.mask == null && one.depth >= other.depth) {
        return graph.masked(one, other, graph.zero());
      } else if (one.opcode == KNOTQ) {
        return graph.op(KANDNQ, 8, one.inputs.get(0), other);
      }
    }
    return graph.op(KANDQ, 8, a, b);
  }

  static boolean isComparison(Expr mask) {
    return mask instanceof Apply apply
        && apply.op().form() == Op.Form.COMPARE
        && !Values.isMask(apply.arg(0).type());
  }

  private Node compare(Apply compare, boolean negated) {
    Expr left = compare.arg(0);
    Prim lane = left.type().lane();
    int size = Graph.size(left.type());
    if (compare.is(Op.EQ) && left.is(Op.AND) && Const.is(compare.arg(1), 0)) {
      Opcode test =
          negated
              ? Opcode.forBytes(lane.bytes(), VPTESTMB, VPTESTMW, VPTESTMD, VPTESTMQ)
              : Opcode.forBytes(lane.bytes(), VPTESTNMB, VPTESTNMW, VPTESTNMD, VPTESTNMQ);
      return graph.op(test, size, values.of(left.arg(0)), values.of(left.arg(1)));
    }
    Opcode opcode =
        switch (lane) {
          case FLOAT -> VCMPPS;
          case DOUBLE -> VCMPPD;
          case UBYTE -> VPCMPUB;
          case CHAR -> VPCMPUW;
          default -> Opcode.forBytes(lane.bytes(), VPCMPB, VPCMPW, VPCMPD, VPCMPQ);
        };
    Node a = values.of(left);
    Node b = values.of(compare.arg(1));
    // Only the second operand can come from memory.
    boolean swap = a.isLoad() && !b.isLoad();
    int predicate = predicate(compare.op(), swap, lane) ^ (negated ? NEGATED_PREDICATE : 0);
    return graph.op(opcode, size, predicate, swap ? b : a, swap ? a : b);
  }

  /** The immediate of {@code vpcmp} or {@code vcmp}. */
  static int predicate(Op op, boolean swapped, Prim lane) {
    int ordered = lane.isFloating() ? 8 : 0;
    return switch (op) {
      case LT -> swapped ? 6 + ordered : 1;
      case LE -> swapped ? 5 + ordered : 2;
      default -> 0;
    };
  }
}
