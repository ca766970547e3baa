package dev.loopopt.x86.selection;

import static dev.loopopt.x86.machine.Opcode.VCVTDQ2PD;
import static dev.loopopt.x86.machine.Opcode.VCVTDQ2PS;
import static dev.loopopt.x86.machine.Opcode.VCVTPD2PS;
import static dev.loopopt.x86.machine.Opcode.VCVTPS2PD;
import static dev.loopopt.x86.machine.Opcode.VCVTQQ2PD;
import static dev.loopopt.x86.machine.Opcode.VCVTQQ2PS;
import static dev.loopopt.x86.machine.Opcode.VCVTSI2SD;
import static dev.loopopt.x86.machine.Opcode.VCVTSI2SD_LONG;
import static dev.loopopt.x86.machine.Opcode.VCVTSI2SS;
import static dev.loopopt.x86.machine.Opcode.VCVTSI2SS_LONG;
import static dev.loopopt.x86.machine.Opcode.VCVTTPD2DQ;
import static dev.loopopt.x86.machine.Opcode.VCVTTPD2QQ;
import static dev.loopopt.x86.machine.Opcode.VCVTTPS2DQ;
import static dev.loopopt.x86.machine.Opcode.VCVTTPS2QQ;
import static dev.loopopt.x86.machine.Opcode.VCVTTSD2SI;
import static dev.loopopt.x86.machine.Opcode.VCVTTSD2SI_LONG;
import static dev.loopopt.x86.machine.Opcode.VCVTTSS2SI;
import static dev.loopopt.x86.machine.Opcode.VCVTTSS2SI_LONG;
import static dev.loopopt.x86.machine.Opcode.VEXTRACTI128;
import static dev.loopopt.x86.machine.Opcode.VPACKSSDW;
import static dev.loopopt.x86.machine.Opcode.VPACKSSWB;
import static dev.loopopt.x86.machine.Opcode.VPACKUSDW;
import static dev.loopopt.x86.machine.Opcode.VPACKUSWB;
import static dev.loopopt.x86.machine.Opcode.VPMOVDB;
import static dev.loopopt.x86.machine.Opcode.VPMOVDW;
import static dev.loopopt.x86.machine.Opcode.VPMOVQB;
import static dev.loopopt.x86.machine.Opcode.VPMOVQD;
import static dev.loopopt.x86.machine.Opcode.VPMOVQW;
import static dev.loopopt.x86.machine.Opcode.VPMOVSDB;
import static dev.loopopt.x86.machine.Opcode.VPMOVSDW;
import static dev.loopopt.x86.machine.Opcode.VPMOVSQB;
import static dev.loopopt.x86.machine.Opcode.VPMOVSQD;
import static dev.loopopt.x86.machine.Opcode.VPMOVSQW;
import static dev.loopopt.x86.machine.Opcode.VPMOVSWB;
import static dev.loopopt.x86.machine.Opcode.VPMOVSXBD;
import static dev.loopopt.x86.machine.Opcode.VPMOVSXBQ;
import static dev.loopopt.x86.machine.Opcode.VPMOVSXBW;
import static dev.loopopt.x86.machine.Opcode.VPMOVSXDQ;
import static dev.loopopt.x86.machine.Opcode.VPMOVSXWD;
import static dev.loopopt.x86.machine.Opcode.VPMOVSXWQ;
import static dev.loopopt.x86.machine.Opcode.VPMOVUSDB;
import static dev.loopopt.x86.machine.Opcode.VPMOVUSDW;
import static dev.loopopt.x86.machine.Opcode.VPMOVUSQB;
import static dev.loopopt.x86.machine.Opcode.VPMOVUSQD;
import static dev.loopopt.x86.machine.Opcode.VPMOVUSQW;
import static dev.loopopt.x86.machine.Opcode.VPMOVUSWB;
import static dev.loopopt.x86.machine.Opcode.VPMOVWB;
import static dev.loopopt.x86.machine.Opcode.VPMOVZXBD;
import static dev.loopopt.x86.machine.Opcode.VPMOVZXBQ;
import static dev.loopopt.x86.machine.Opcode.VPMOVZXBW;
import static dev.loopopt.x86.machine.Opcode.VPMOVZXDQ;
import static dev.loopopt.x86.machine.Opcode.VPMOVZXWD;
import static dev.loopopt.x86.machine.Opcode.VPMOVZXWQ;
import static dev.loopopt.x86.machine.Opcode.VSHUFPS;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import dev.loopopt.x86.machine.Opcode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Java's casts, and saturation. */
final class Conversions {
  private static final int XMM = 16;

  private final Values values;
  private final Graph graph;

  Conversions(Values values, Graph graph) {
    this.values = values;
    this.graph = graph;
  }

  @Nullable Node select(Apply cast) {
    Expr source = cast.arg(0);
    values.requireFits(source.type());
    Prim from = source.type().lane();
    Prim to = cast.type().lane();
    if (cast.is(Op.ROUND) || Values.isMask(source.type())) {
      return null;
    } else if (cast.is(Op.SATURATE)) {
      return cast.type() instanceof Type.Vector ? saturate(source, to) : null;
    } else if (from == to) {
      return values.of(source);
    } else if (from.isFloating() != to.isFloating() && Math.min(from.bytes(), to.bytes()) < 4) {
      return values.of(Raw.convert(Raw.convert(source, Prim.INT), to));
    } else if (from.isFloating() && to.isFloating()) {
      int size = Math.max(Graph.size(source.type()), Graph.size(cast.type()));
      return graph.op(to == Prim.DOUBLE ? VCVTPS2PD : VCVTPD2PS, size, values.of(source));
    } else if (from.isFloating()) {
      return toInteger(cast);
    } else if (to.isFloating()) {
      return toFloating(cast);
    }
    Node value = values.of(source);
    if (cast.type() instanceof Prim) {
      return to == Prim.LONG
          ? values.scalars.toLong(value)
          : from == Prim.LONG && to == Prim.INT
              ? graph.op(Opcode.MOV, 4, value)
              : values.scalars.wrap(value, to);
    }
    int lanes = cast.type().lanes();
    return to.bytes() > from.bytes()
        ? widen(value, lanes, from.bytes(), to.bytes(), from.isUnsigned())
        : truncate(value, lanes, from.bytes(), to.bytes());
  }

  Node widen(Node value, int lanes, int from, int to, boolean unsigned) {
    int pair = pair(from, to);
    Opcode opcode =
        unsigned
            ? List.of(VPMOVZXBW, VPMOVZXBD, VPMOVZXBQ, VPMOVZXWD, VPMOVZXWQ, VPMOVZXDQ).get(pair)
            : List.of(VPMOVSXBW, VPMOVSXBD, VPMOVSXBQ, VPMOVSXWD, VPMOVSXWQ, VPMOVSXDQ).get(pair);
    return graph.op(opcode, Math.max(XMM, lanes * to), value);
  }

  /** Numbers the six pairs of a narrow and a wide lane size. */
  private static int pair(int narrow, int wide) {
    return List.of(1 + 2, 1 + 4, 1 + 8, 2 + 4, 2 + 8, 4 + 8).indexOf(narrow + wide);
  }

  private Node truncate(Node value, int lanes, int from, int to) {
    if (from > to && graph.hasAvx512() && lanes * from > XMM) {
      List<Opcode> opcodes = List.of(VPMOVWB, VPMOVDB, VPMOVQB, VPMOVDW, VPMOVQW, VPMOVQD);
      return graph.op(opcodes.get(pair(to, from)), lanes * from, value);
    }
    int[] picks = new int[lanes * to];
    for (int i = 0; i < picks.length; i++) {
      picks[i] = i / to * from + i % to;
    }
    return values.shuffles.of(value, picks);
  }

  private @Nullable Node saturate(Expr source, Prim to) {
    Prim from = source.type().lane();
    int size = Graph.size(source.type());
    if (from.bytes() <= to.bytes()) {
      return null;
    } else if (!graph.hasAvx512()) {
      return from == Prim.SHORT || from == Prim.INT
          ? pack(values.of(source), source.type().lanes(), from.bytes(), to)
          : null;
    }
    int pair = pair(to.bytes(), from.bytes());
    if (to.isUnsigned()) {
      Node positive = values.of(from.isUnsigned() ? source : Raw.of(Op.MAX, source, 0));
      List<Opcode> opcodes =
          List.of(VPMOVUSWB, VPMOVUSDB, VPMOVUSQB, VPMOVUSDW, VPMOVUSQW, VPMOVUSQD);
      return graph.op(opcodes.get(pair), size, positive);
    }
    List<Opcode> opcodes = List.of(VPMOVSWB, VPMOVSDB, VPMOVSQB, VPMOVSDW, VPMOVSQW, VPMOVSQD);
    return from.isUnsigned() ? null : graph.op(opcodes.get(pair), size, values.of(source));
  }

  /**
   * Narrows signed lanes on AVX2, with saturation. Lanes of eight bytes must fit an int already.
   */
  Node pack(Node value, int lanes, int from, Prim to) {
    if (from == to.bytes()) {
      return value;
    }
    Node upper = lanes * from > XMM ? graph.op(VEXTRACTI128, 2 * XMM, 1, value) : value;
    boolean unsigned = to.isUnsigned() && from == 2 * to.bytes();
    Node packed =
        switch (from) {
          case 8 -> graph.op(VSHUFPS, XMM, 0b10_00_10_00, value, upper);
          case 4 -> graph.op(unsigned ? VPACKUSDW : VPACKSSDW, XMM, value, upper);
          default -> graph.op(unsigned ? VPACKUSWB : VPACKSSWB, XMM, value, upper);
        };
    return pack(packed, lanes, from / 2, to);
  }

  private Node toFloating(Apply cast) {
    Expr source = cast.arg(0);
    Node value = values.of(source);
    int bytes = source.type().lane().bytes();
    boolean single = cast.type().lane() == Prim.FLOAT;
    if (cast.type() instanceof Prim) {
      Opcode opcode =
          single
              ? Opcode.forBytes(bytes, VCVTSI2SS, VCVTSI2SS_LONG)
              : Opcode.forBytes(bytes, VCVTSI2SD, VCVTSI2SD_LONG);
      return graph.op(opcode, XMM, graph.zero(), value);
    } else if (bytes == 8 && !graph.hasAvx512()) {
      if (single) {
        throw Values.unsupported(cast);
      }
      return longsToDoubles(source, cast.type());
    }
    Opcode opcode =
        single
            ? Opcode.forBytes(bytes, VCVTDQ2PS, VCVTQQ2PS)
            : Opcode.forBytes(bytes, VCVTDQ2PD, VCVTQQ2PD);
    return graph.op(opcode, Math.max(Graph.size(source.type()), Graph.size(cast.type())), value);
  }

  /** Puts each half into a significand of its own. Only their sum rounds. */
  private Node longsToDoubles(Expr longs, Type type) {
    long lowExponent = Double.doubleToRawLongBits(0x1p52);
    long highExponent = Double.doubleToRawLongBits(0x1p84 + 0x1p63);
    Expr low = Raw.of(Op.OR, Raw.of(Op.AND, longs, 0xFFFFFFFFL), lowExponent);
    Expr high = Raw.of(Op.XOR, Raw.of(Op.USHR, longs, 32), highExponent);
    Const bias = Const.floating(type, 0x1p84 + 0x1p63 + 0x1p52);
    Expr upper = Raw.of(Op.SUB, Raw.as(Op.REINTERPRET, type, high), bias);
    return values.of(Raw.of(Op.ADD, upper, Raw.as(Op.REINTERPRET, type, low)));
  }

  /** The processor gives the least integer for NaN and for every value out of range. */
  private Node toInteger(Apply cast) {
    Expr source = cast.arg(0);
    Type type = cast.type();
    int bytes = type.lane().bytes();
    boolean single = source.type().lane() == Prim.FLOAT;
    if (type instanceof Type.Vector && bytes == 8 && !graph.hasAvx512()) {
      return saturated(source, doublesToLongs(Raw.convert(source, Prim.DOUBLE), type));
    }
    Opcode opcode;
    if (type instanceof Prim) {
      opcode =
          single
              ? Opcode.forBytes(bytes, VCVTTSS2SI, VCVTTSS2SI_LONG)
              : Opcode.forBytes(bytes, VCVTTSD2SI, VCVTTSD2SI_LONG);
    } else {
      opcode =
          single
              ? Opcode.forBytes(bytes, VCVTTPS2DQ, VCVTTPS2QQ)
              : Opcode.forBytes(bytes, VCVTTPD2DQ, VCVTTPD2QQ);
    }
    int size = Math.max(Graph.size(source.type()), Graph.size(type));
    if (opcode == VCVTTPD2DQ && !cast.is(Op.TRUNCATE)) {
      // A double can hold the greatest int, so no mask has to be narrowed.
      Expr ordered =
          Raw.of(Op.SELECT, Raw.of(Op.LE, source, source), source, Const.zero(source.type()));
      Node greatest = values.of(Const.floating(source.type(), Integer.MAX_VALUE));
      return graph.op(opcode, size, graph.op(Opcode.VMINPD, size, values.of(ordered), greatest));
    }
    Expr raw = values.name(graph.op(opcode, size, values.of(source)), type);
    return cast.is(Op.TRUNCATE) ? values.of(raw) : saturated(source, raw);
  }

  /** Shifts each significand into place. What is out of range gives the least long. */
  private Expr doublesToLongs(Expr doubles, Type type) {
    Expr bits = Raw.as(Op.REINTERPRET, type, doubles);
    Expr significand = Raw.of(Op.OR, Raw.of(Op.SHL, bits, 11), Long.MIN_VALUE);
    Expr exponent = Raw.of(Op.AND, Raw.of(Op.USHR, bits, 52), 0x7FF);
    Expr places = Raw.of(Op.SUB, new Const(type, Double.MAX_EXPONENT + 63), exponent);
    // The instruction gives zero for a count above 63, as a number below one needs.
    Node shifted =
        graph.op(Opcode.VPSRLVQ, Graph.size(type), values.of(significand), values.of(places));
    Expr magnitude = values.name(shifted, type);
    Expr signed = Raw.of(Op.SELECT, Raw.of(Op.LT, bits, 0), Raw.of(Op.NEG, magnitude), magnitude);
    return Raw.of(Op.SELECT, Raw.of(Op.LT, places, 1), new Const(type, Long.MIN_VALUE), signed);
  }

  /** Java's cast, from the processor's. */
  private Node saturated(Expr source, Expr raw) {
    Type type = raw.type();
    Expr ordered = Raw.of(Op.SELECT, Raw.of(Op.LE, source, source), raw, Const.zero(type));
    Const limit = Const.floating(source.type(), -(double) type.lane().min());
    Const greatest = new Const(type, type.lane().max());
    return values.of(Raw.of(Op.SELECT, Raw.of(Op.LE, limit, source), greatest, ordered));
  }
}
