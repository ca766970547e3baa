package dev.loopopt.x86.selection;

import static dev.loopopt.x86.machine.Opcode.VPANDND;
import static dev.loopopt.x86.machine.Opcode.VPCOMPRESSB;
import static dev.loopopt.x86.machine.Opcode.VPCOMPRESSD;
import static dev.loopopt.x86.machine.Opcode.VPCOMPRESSQ;
import static dev.loopopt.x86.machine.Opcode.VPCOMPRESSW;
import static dev.loopopt.x86.machine.Opcode.VPERMB;
import static dev.loopopt.x86.machine.Opcode.VPERMD;
import static dev.loopopt.x86.machine.Opcode.VPERMW;
import static dev.loopopt.x86.machine.Opcode.VPEXPANDB;
import static dev.loopopt.x86.machine.Opcode.VPEXPANDD;
import static dev.loopopt.x86.machine.Opcode.VPEXPANDQ;
import static dev.loopopt.x86.machine.Opcode.VPEXPANDW;
import static dev.loopopt.x86.machine.Opcode.VPMOVSXBD;
import static dev.loopopt.x86.machine.Opcode.VPSHUFB;
import static dev.loopopt.x86.machine.Opcode.VPSRAD;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import dev.loopopt.x86.machine.Opcode;
import java.util.Arrays;

/** Moves of lanes whose pattern is known only at run time. */
final class Lookups {
  private static final int XMM = 16;
  private static final int YMM = 32;

  /** A table has a row for each mask. */
  private static final int MOST_TABLE_LANES = 8;

  private final Values values;
  private final Graph graph;

  Lookups(Values values, Graph graph) {
    this.values = values;
    this.graph = graph;
  }

  /** {@link Op#PERMUTE}. The instructions ignore high index bits, so a short table is repeated. */
  Node permute(Expr table, Expr indices) {
    Type type = indices.type();
    int width = type.lane().bytes();
    int entries = table.type().lanes();
    int size = Math.max(Graph.size(type), Graph.size(table.type()));
    if (width == 4) {
      size = Math.max(size, YMM);
      return graph.op(VPERMD, size, values.of(indices), repeated(table, size));
    } else if (width == 1 ? graph.hasExtensions() : width == 2 && graph.hasAvx512()) {
      return graph.op(
          width == 1 ? VPERMB : VPERMW, size, values.of(indices), repeated(table, size));
    } else if (width > 1) {
      return permuteHalves(table, indices);
    } else if (entries <= XMM) {
      Node within = values.of(Raw.of(Op.AND, indices, entries - 1));
      return graph.op(VPSHUFB, size, repeated(table, size), within);
    }
    Expr inFirst = Raw.of(Op.EQ, Raw.of(Op.AND, indices, entries / 2), 0);
    Expr first = values.name(permute(half(table, 0), indices), type);
    Expr second = values.name(permute(half(table, 1), indices), type);
    return values.masks.select(inFirst, first, second);
  }

  /** Looks up both halves of each entry as entries of their own. */
  private Node permuteHalves(Expr table, Expr indices) {
    Prim half = indices.type().lane().bytes() == 8 ? Prim.INT : Prim.BYTE;
    Expr even = Raw.of(Op.SHL, Raw.of(Op.AND, indices, table.type().lanes() - 1), 1);
    Expr odd = Raw.of(Op.SHL, Raw.of(Op.OR, even, 1), half.bits());
    return permute(split(table, half), split(Raw.of(Op.OR, even, odd), half));
  }

  private static Expr split(Expr vector, Prim half) {
    return Raw.as(Op.REINTERPRET, new Type.Vector(half, 2 * vector.type().lanes()), vector);
  }

  private Node repeated(Expr table, int size) {
    return window(table, 0, Graph.bytes(table.type()), size);
  }

  private Expr half(Expr table, int which) {
    int bytes = table.type().lanes() / 2;
    return values.name(
        window(table, which * bytes, bytes, bytes), new Type.Vector(Prim.BYTE, bytes));
  }

  /** Some of a vector's bytes, repeated to fill {@code size}. */
  private Node window(Expr vector, int from, int bytes, int size) {
    int[] picks = new int[size];
    for (int i = 0; i < size; i++) {
      picks[i] = from + i % bytes;
    }
    return values.shuffles.of(values.of(vector), picks);
  }

  /** {@link Op#COMPRESS} and {@link Op#EXPAND}. */
  Node compact(Apply apply) {
    Type type = apply.type();
    int width = type.lane().bytes();
    Node vector = values.of(apply.arg(0));
    if (width >= 4 ? graph.hasAvx512() : graph.hasExtensions()) {
      Opcode opcode =
          apply.is(Op.COMPRESS)
              ? Opcode.forBytes(width, VPCOMPRESSB, VPCOMPRESSW, VPCOMPRESSD, VPCOMPRESSQ)
              : Opcode.forBytes(width, VPEXPANDB, VPEXPANDW, VPEXPANDD, VPEXPANDQ);
      Node mask = values.masks.exactly(apply.arg(1), type);
      return graph.masked(graph.op(opcode, Graph.size(type), vector), mask, graph.zero());
    } else if (type.lanes() > MOST_TABLE_LANES) {
      throw Values.unsupported(apply);
    }
    Node bits = values.masks.bits(apply.arg(1));
    if (Graph.size(type) == XMM) {
      Node table = graph.table(sources(apply, width, XMM));
      Node row = graph.address(table, graph.op(Opcode.SHL, 8, 4, bits), 1, 0);
      return graph.op(VPSHUFB, XMM, vector, row);
    }
    Node row = graph.address(graph.table(sources(apply, width / 4, 8)), bits, 8, 0);
    Node sources = graph.op(VPMOVSXBD, YMM, row);
    Node moved = graph.op(VPERMD, YMM, sources, vector);
    return graph.op(VPANDND, YMM, graph.op(VPSRAD, YMM, 31, sources), moved);
  }

  /** For each mask, where each part of each lane comes from, or -1 for zero. */
  private static long[] sources(Apply apply, int parts, int rowLength) {
    int lanes = apply.type().lanes();
    boolean compress = apply.is(Op.COMPRESS);
    long[] table = new long[rowLength << lanes];
    Arrays.fill(table, -1);
    for (int mask = 0; mask < 1 << lanes; mask++) {
      int packed = 0;
      for (int spread = 0; spread < lanes * parts; spread++) {
        if ((mask >> (spread / parts) & 1) != 0) {
          table[mask * rowLength + (compress ? packed : spread)] = compress ? spread : packed;
          packed++;
        }
      }
    }
    return table;
  }
}
