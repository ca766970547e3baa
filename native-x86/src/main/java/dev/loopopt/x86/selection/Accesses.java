package dev.loopopt.x86.selection;

import static dev.loopopt.x86.machine.Opcode.VMOVDQU16_STORE;
import static dev.loopopt.x86.machine.Opcode.VMOVDQU32_STORE;
import static dev.loopopt.x86.machine.Opcode.VMOVDQU64_STORE;
import static dev.loopopt.x86.machine.Opcode.VMOVDQU8_STORE;
import static dev.loopopt.x86.machine.Opcode.VMOVSD;
import static dev.loopopt.x86.machine.Opcode.VMOVSD_STORE;
import static dev.loopopt.x86.machine.Opcode.VMOVSS;
import static dev.loopopt.x86.machine.Opcode.VMOVSS_STORE;
import static dev.loopopt.x86.machine.Opcode.VMOVUPS;
import static dev.loopopt.x86.machine.Opcode.VMOVUPS_STORE;
import static dev.loopopt.x86.machine.Opcode.VPGATHERDD;
import static dev.loopopt.x86.machine.Opcode.VPGATHERDD_VEX;
import static dev.loopopt.x86.machine.Opcode.VPGATHERDQ;
import static dev.loopopt.x86.machine.Opcode.VPGATHERDQ_VEX;
import static dev.loopopt.x86.machine.Opcode.VPMASKMOVD;
import static dev.loopopt.x86.machine.Opcode.VPMASKMOVD_STORE;
import static dev.loopopt.x86.machine.Opcode.VPMASKMOVQ;
import static dev.loopopt.x86.machine.Opcode.VPMASKMOVQ_STORE;
import static dev.loopopt.x86.machine.Opcode.VPSCATTERDD;
import static dev.loopopt.x86.machine.Opcode.VPSCATTERDQ;

import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.x86.machine.Bank;
import dev.loopopt.x86.machine.Opcode;

/** Loads and stores. Each touches exactly the bytes of its active lanes. */
final class Accesses {
  private final Values values;
  private final Graph graph;

  Accesses(Values values) {
    this.values = values;
    this.graph = values.graph;
  }

  static boolean isUnmasked(Stmt.Access access) {
    return Const.is(access.when(), 1);
  }

  /** The instruction for an access whose condition is true or a mask. */
  Node select(Stmt.Access access, Node address, int depth) {
    Type type = access.type();
    values.requireFits(type);
    if (type.lane() == Prim.BOOL) {
      throw unsupported(access);
    } else if (access.index().type() instanceof Type.Vector) {
      return scattered(access, address, depth);
    } else if (!isUnmasked(access)) {
      return masked(access, address, depth);
    } else if (access instanceof Stmt.Store store) {
      return store(store.value(), address, depth);
    }
    boolean general = isGeneral(type);
    Opcode opcode =
        switch (Graph.bytes(type)) {
          case 1, 2 -> ScalarOps.extension(type instanceof Prim prim ? prim : Prim.CHAR);
          case 4 -> general ? Opcode.MOV : VMOVSS;
          case 8 -> general ? Opcode.MOV : VMOVSD;
          default -> VMOVUPS;
        };
    return Graph.access(opcode, plainSize(type), depth, null, address);
  }

  /** The value of a load, given its instruction. */
  Node loaded(Stmt.Load load, Node access) {
    boolean misplaced = access.bank != Graph.bank(load.type());
    return misplaced ? values.moves.toVector(access, Prim.INT) : access;
  }

  /** Vector registers cannot move just two bytes. */
  private static boolean isGeneral(Type type) {
    return Graph.bank(type) == Bank.GENERAL || Graph.bytes(type) == 2;
  }

  private static int plainSize(Type type) {
    return Graph.bytes(type) == 2 ? 4 : Graph.size(type);
  }

  private Node store(Expr value, Node address, int depth) {
    Type type = value.type();
    boolean general = isGeneral(type);
    boolean truncates =
        value.is(Op.CONVERT)
            && type instanceof Prim prim
            && prim.isInteger()
            && value.arg(0).type() == Prim.INT
            && prim != Prim.LONG;
    Node stored = values.of(truncates ? value.arg(0) : value);
    Opcode opcode =
        switch (Graph.bytes(type)) {
          case 1 -> Opcode.MOV_STORE_BYTE;
          case 2 -> Opcode.MOV_STORE_WORD;
          case 4 -> general ? Opcode.MOV_STORE : VMOVSS_STORE;
          case 8 -> general ? Opcode.MOV_STORE : VMOVSD_STORE;
          default -> VMOVUPS_STORE;
        };
    stored = general ? values.moves.toGeneral(stored, Prim.INT) : stored;
    return Graph.access(opcode, plainSize(type), depth, null, address, stored);
  }

  private Node masked(Stmt.Access access, Node address, int depth) {
    int lane = access.type().lane().bytes();
    int size = Graph.size(access.type());
    if (!graph.hasAvx512() && lane < 4) {
      throw unsupported(access);
    }
    Node mask = values.masks.exactly(access.when(), access.type());
    if (access instanceof Stmt.Store store) {
      Node value = values.of(store.value());
      if (graph.hasAvx512()) {
        Opcode opcode =
            Opcode.forBytes(
                lane, VMOVDQU8_STORE, VMOVDQU16_STORE, VMOVDQU32_STORE, VMOVDQU64_STORE);
        return Graph.access(opcode, size, depth, mask, address, value);
      }
      Opcode opcode = Opcode.forBytes(lane, VPMASKMOVD_STORE, VPMASKMOVQ_STORE);
      return Graph.access(opcode, size, depth, null, address, mask, value);
    }
    return graph.hasAvx512()
        ? Graph.access(RegisterMasks.move(lane), size, depth, mask, address)
        : Graph.access(
            Opcode.forBytes(lane, VPMASKMOVD, VPMASKMOVQ), size, depth, null, mask, address);
  }

  private Node scattered(Stmt.Access access, Node address, int depth) {
    Type type = access.type();
    int lane = type.lane().bytes();
    int size = Graph.size(type);
    if (lane < 4
        || access.index().type().lane() != Prim.INT
        || (access instanceof Stmt.Store && !graph.hasAvx512())) {
      throw unsupported(access);
    }
    Expr when = isUnmasked(access) ? new Const(type.withLane(Prim.BOOL), 1) : access.when();
    Node mask = values.masks.exactly(when, type);
    if (access instanceof Stmt.Store store) {
      Opcode opcode = Opcode.forBytes(lane, VPSCATTERDD, VPSCATTERDQ);
      return Graph.access(opcode, size, depth, mask, address, values.of(store.value()));
    } else if (graph.hasAvx512()) {
      Opcode opcode = Opcode.forBytes(lane, VPGATHERDD, VPGATHERDQ);
      return Graph.access(opcode, size, depth, mask, graph.zero(), address);
    }
    Opcode opcode = Opcode.forBytes(lane, VPGATHERDD_VEX, VPGATHERDQ_VEX);
    return Graph.access(opcode, size, depth, null, graph.zero(), address, mask);
  }

  private static Declined unsupported(Stmt.Access access) {
    String what = "a masked or scattered access to " + access.type();
    return new Declined(Cause.NOT_VECTORIZABLE, what, access.line());
  }
}
