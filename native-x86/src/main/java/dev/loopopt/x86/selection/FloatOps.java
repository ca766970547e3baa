package dev.loopopt.x86.selection;

import static dev.loopopt.x86.machine.Opcode.VADDPD;
import static dev.loopopt.x86.machine.Opcode.VADDPS;
import static dev.loopopt.x86.machine.Opcode.VADDSD;
import static dev.loopopt.x86.machine.Opcode.VADDSS;
import static dev.loopopt.x86.machine.Opcode.VDIVPD;
import static dev.loopopt.x86.machine.Opcode.VDIVPS;
import static dev.loopopt.x86.machine.Opcode.VDIVSD;
import static dev.loopopt.x86.machine.Opcode.VDIVSS;
import static dev.loopopt.x86.machine.Opcode.VFMADD231PD;
import static dev.loopopt.x86.machine.Opcode.VFMADD231PS;
import static dev.loopopt.x86.machine.Opcode.VFMADD231SD;
import static dev.loopopt.x86.machine.Opcode.VFMADD231SS;
import static dev.loopopt.x86.machine.Opcode.VMAXPD;
import static dev.loopopt.x86.machine.Opcode.VMAXPS;
import static dev.loopopt.x86.machine.Opcode.VMINPD;
import static dev.loopopt.x86.machine.Opcode.VMINPS;
import static dev.loopopt.x86.machine.Opcode.VMULPD;
import static dev.loopopt.x86.machine.Opcode.VMULPS;
import static dev.loopopt.x86.machine.Opcode.VMULSD;
import static dev.loopopt.x86.machine.Opcode.VMULSS;
import static dev.loopopt.x86.machine.Opcode.VPANDD;
import static dev.loopopt.x86.machine.Opcode.VPANDQ;
import static dev.loopopt.x86.machine.Opcode.VPORD;
import static dev.loopopt.x86.machine.Opcode.VPORQ;
import static dev.loopopt.x86.machine.Opcode.VPXORD;
import static dev.loopopt.x86.machine.Opcode.VPXORQ;
import static dev.loopopt.x86.machine.Opcode.VROUNDPD;
import static dev.loopopt.x86.machine.Opcode.VROUNDPS;
import static dev.loopopt.x86.machine.Opcode.VSQRTPD;
import static dev.loopopt.x86.machine.Opcode.VSQRTPS;
import static dev.loopopt.x86.machine.Opcode.VSQRTSD;
import static dev.loopopt.x86.machine.Opcode.VSQRTSS;
import static dev.loopopt.x86.machine.Opcode.VSUBPD;
import static dev.loopopt.x86.machine.Opcode.VSUBPS;
import static dev.loopopt.x86.machine.Opcode.VSUBSD;
import static dev.loopopt.x86.machine.Opcode.VSUBSS;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Arithmetic;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import dev.loopopt.x86.machine.Opcode;

/** Floating-point arithmetic, on vectors and on scalars in a vector's first lane. */
final class FloatOps {
  /** Immediates of {@code vround}, each with the inexact exception suppressed. */
  private static final int NEAREST = 8;

  private static final int DOWN = 9;
  private static final int UP = 10;

  private final Values values;
  private final Graph graph;

  FloatOps(Values values, Graph graph) {
    this.values = values;
    this.graph = graph;
  }

  Node select(Apply apply) {
    Type type = apply.type();
    int size = Graph.size(type);
    Node a = values.of(apply.arg(0));
    Node last = values.of(apply.args().getLast());
    long sign = 1L << (type.lane().bits() - 1);
    return switch (apply.op()) {
      case ADD -> graph.op(pick(type, VADDPS, VADDPD, VADDSS, VADDSD), size, a, last);
      case SUB -> graph.op(pick(type, VSUBPS, VSUBPD, VSUBSS, VSUBSD), size, a, last);
      case MUL -> graph.op(pick(type, VMULPS, VMULPD, VMULSS, VMULSD), size, a, last);
      case DIV -> graph.op(pick(type, VDIVPS, VDIVPD, VDIVSS, VDIVSD), size, a, last);
      case FMA -> {
        Opcode opcode = pick(type, VFMADD231PS, VFMADD231PD, VFMADD231SS, VFMADD231SD);
        yield graph.op(opcode, size, last, a, values.of(apply.arg(1)));
      }
      case SQRT ->
          type instanceof Prim
              ? graph.op(pick(type, VSQRTSS, VSQRTSD), size, a, a)
              : graph.op(pick(type, VSQRTPS, VSQRTPD), size, a);
      case NEG -> graph.op(pick(type, VPXORD, VPXORQ), size, a, graph.splat(type, sign));
      case ABS -> graph.op(pick(type, VPANDD, VPANDQ), size, a, graph.splat(type, ~sign));
      case RINT -> graph.op(pick(type, VROUNDPS, VROUNDPD), size, NEAREST, a);
      case FLOOR -> graph.op(pick(type, VROUNDPS, VROUNDPD), size, DOWN, a);
      case CEIL -> graph.op(pick(type, VROUNDPS, VROUNDPD), size, UP, a);
      case MIN, MAX -> extreme(apply, a, last);
      default -> throw Values.unsupported(apply);
    };
  }

  /** The processor returns its second operand when either is NaN, and when both are zeros. */
  private Node extreme(Apply apply, Node a, Node b) {
    Type type = apply.type();
    int size = Graph.size(type);
    boolean least = apply.is(Op.MIN);
    Opcode opcode = least ? pick(type, VMINPS, VMINPD) : pick(type, VMAXPS, VMAXPD);
    if (apply.arg(1) instanceof Const limit) {
      double value = Arithmetic.toDouble(type.lane(), limit.bits());
      if (Math.abs(value) > 0 || (least && limit.bits() == 0)) {
        return graph.op(opcode, size, b, a);
      } else if (limit.bits() == 0) {
        // Adding zero turns -0.0 into 0.0.
        return graph.op(pick(type, VADDPS, VADDPD), size, graph.op(opcode, size, b, a), b);
      }
    }
    Node forward = graph.op(opcode, size, a, b);
    Node backward = graph.op(opcode, size, b, a);
    if (least) {
      // Setting more bits keeps a NaN, and prefers -0.0.
      return graph.op(pick(type, VPORD, VPORQ), size, forward, backward);
    }
    // Where the two differ, either both are zeros or one is NaN. Subtracting the difference turns
    // -0.0 into 0.0 and keeps a NaN.
    Node difference = graph.op(VPXORD, size, forward, backward);
    Node either = graph.op(VPORD, size, forward, backward);
    return graph.op(pick(type, VSUBPS, VSUBPD), size, either, difference);
  }

  private static Opcode pick(Type type, Opcode floats, Opcode doubles) {
    return type.lane() == Prim.FLOAT ? floats : doubles;
  }

  private static Opcode pick(Type type, Opcode ps, Opcode pd, Opcode ss, Opcode sd) {
    return type instanceof Prim ? pick(type, ss, sd) : pick(type, ps, pd);
  }
}
