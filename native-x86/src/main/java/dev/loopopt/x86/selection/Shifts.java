package dev.loopopt.x86.selection;

import static dev.loopopt.x86.machine.Opcode.VPANDD;
import static dev.loopopt.x86.machine.Opcode.VPROLD;
import static dev.loopopt.x86.machine.Opcode.VPROLQ;
import static dev.loopopt.x86.machine.Opcode.VPROLVD;
import static dev.loopopt.x86.machine.Opcode.VPROLVQ;
import static dev.loopopt.x86.machine.Opcode.VPSLLD;
import static dev.loopopt.x86.machine.Opcode.VPSLLQ;
import static dev.loopopt.x86.machine.Opcode.VPSLLVD;
import static dev.loopopt.x86.machine.Opcode.VPSLLVQ;
import static dev.loopopt.x86.machine.Opcode.VPSLLVW;
import static dev.loopopt.x86.machine.Opcode.VPSLLW;
import static dev.loopopt.x86.machine.Opcode.VPSLLW_BY;
import static dev.loopopt.x86.machine.Opcode.VPSRAD;
import static dev.loopopt.x86.machine.Opcode.VPSRAQ;
import static dev.loopopt.x86.machine.Opcode.VPSRAVD;
import static dev.loopopt.x86.machine.Opcode.VPSRAVQ;
import static dev.loopopt.x86.machine.Opcode.VPSRAVW;
import static dev.loopopt.x86.machine.Opcode.VPSRAW;
import static dev.loopopt.x86.machine.Opcode.VPSRAW_BY;
import static dev.loopopt.x86.machine.Opcode.VPSRLD;
import static dev.loopopt.x86.machine.Opcode.VPSRLQ;
import static dev.loopopt.x86.machine.Opcode.VPSRLVD;
import static dev.loopopt.x86.machine.Opcode.VPSRLVQ;
import static dev.loopopt.x86.machine.Opcode.VPSRLVW;
import static dev.loopopt.x86.machine.Opcode.VPSRLW;
import static dev.loopopt.x86.machine.Opcode.VPSRLW_BY;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import dev.loopopt.x86.machine.Opcode;
import org.jspecify.annotations.Nullable;

/** Shifts and rotations of lanes. The processor does not reduce counts, and has none for bytes. */
final class Shifts {
  private final Values values;
  private final Graph graph;

  Shifts(Values values, Graph graph) {
    this.values = values;
    this.graph = graph;
  }

  @Nullable Node select(Apply shift) {
    Prim lane = shift.type().lane();
    Op op = shift.is(Op.SHR) && lane.isUnsigned() ? Op.USHR : shift.op();
    int bytes = lane.bytes();
    int size = Graph.size(shift.type());
    Node value = values.of(shift.arg(0));
    Expr count = shift.arg(1);
    if ((op == Op.ROTATE_LEFT && !(graph.hasAvx512() && bytes >= 4))
        || (op == Op.SHR && (bytes == 1 || (bytes == 8 && !graph.hasAvx512())))) {
      return null;
    } else if (count instanceof Const constant) {
      int places = (int) constant.bits() & (lane.bits() - 1);
      Node shifted = graph.op(byConstant(op, Math.max(2, bytes)), size, places, value);
      return bytes == 1 ? keepOwnBits(shifted, op, count, shift.type()) : shifted;
    } else if (bytes >= 4 || (bytes == 2 && graph.hasAvx512())) {
      Node counts = values.of(Raw.of(Op.AND, count, lane.bits() - 1));
      return graph.op(byLanes(op, bytes), size, value, counts);
    } else if (count.is(Op.BROADCAST)) {
      Expr places = Raw.of(Op.AND, Raw.convert(count.arg(0), Prim.INT), lane.bits() - 1);
      Opcode opcode = op == Op.SHL ? VPSLLW_BY : op == Op.SHR ? VPSRAW_BY : VPSRLW_BY;
      Node shifted =
          graph.op(opcode, size, value, values.moves.toVector(values.of(places), Prim.INT));
      return bytes == 1 ? keepOwnBits(shifted, op, count.arg(0), shift.type()) : shifted;
    }
    return null;
  }

  /** After shifting bytes as words, clears the bits that came from each neighbour. */
  private Node keepOwnBits(Node shifted, Op op, Expr count, Type type) {
    Expr own = Exprs.of(op, new Const(count.type(), -1), count);
    Node mask = values.of(count instanceof Const ? own : Raw.as(Op.BROADCAST, type, own));
    return graph.op(VPANDD, shifted.size, shifted, mask);
  }

  private static Opcode byConstant(Op op, int bytes) {
    return switch (op) {
      case SHL -> Opcode.forBytes(bytes, VPSLLW, VPSLLD, VPSLLQ);
      case SHR -> Opcode.forBytes(bytes, VPSRAW, VPSRAD, VPSRAQ);
      case USHR -> Opcode.forBytes(bytes, VPSRLW, VPSRLD, VPSRLQ);
      default -> Opcode.forBytes(bytes, VPROLD, VPROLQ);
    };
  }

  private static Opcode byLanes(Op op, int bytes) {
    return switch (op) {
      case SHL -> Opcode.forBytes(bytes, VPSLLVW, VPSLLVD, VPSLLVQ);
      case SHR -> Opcode.forBytes(bytes, VPSRAVW, VPSRAVD, VPSRAVQ);
      case USHR -> Opcode.forBytes(bytes, VPSRLVW, VPSRLVD, VPSRLVQ);
      default -> Opcode.forBytes(bytes, VPROLVD, VPROLVQ);
    };
  }
}
