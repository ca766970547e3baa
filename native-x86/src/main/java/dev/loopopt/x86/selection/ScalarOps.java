package dev.loopopt.x86.selection;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.x86.machine.Opcode;
import dev.loopopt.x86.machine.Register;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic in general registers. A type narrower than {@code int} is held extended to 32 bits.
 * The upper half of an {@code int}'s register is arbitrary.
 */
final class ScalarOps {
  private final Values values;
  private final Graph graph;
  private final Set<Node> extended = new HashSet<>();

  ScalarOps(Values values, Graph graph) {
    this.values = values;
    this.graph = graph;
  }

  /** Notes that a register holds its value in all 64 bits. */
  void markExtended(Node node) {
    extended.add(node);
  }

  Node toLong(Node value) {
    return extended.contains(value) || value.opcode == Opcode.MOV_CONSTANT
        ? value
        : graph.op(Opcode.MOVSXD, 8, value);
  }

  static Opcode extension(Prim narrow) {
    if (narrow.bytes() == 1) {
      return narrow.isUnsigned() ? Opcode.MOVZX_BYTE : Opcode.MOVSX_BYTE;
    }
    return narrow.isUnsigned() ? Opcode.MOVZX_WORD : Opcode.MOVSX_WORD;
  }

  /** The low bits of a register as a value of {@code type}. */
  Node wrap(Node bits, Prim type) {
    if (type == Prim.BOOL) {
      return graph.op(Opcode.AND_CONSTANT, 4, 1, bits);
    }
    return type.bytes() < 4 ? graph.op(extension(type), 4, bits) : bits;
  }

  Node binary(Opcode opcode, Opcode withConstant, Expr left, Expr right) {
    int size = Graph.size(left.type());
    return right instanceof Const constant && constant.bits() == (int) constant.bits()
        ? graph.op(withConstant, size, (int) constant.bits(), values.of(left))
        : graph.op(opcode, size, values.of(left), values.of(right));
  }

  @Nullable Node select(Apply apply) {
    Prim type = apply.type().lane();
    int size = Graph.size(type);
    Expr a = apply.arg(0);
    Expr b = apply.args().getLast();
    return switch (apply.op()) {
      case ADD -> wrap(binary(Opcode.ADD, Opcode.ADD_CONSTANT, a, b), type);
      case SUB -> wrap(graph.op(Opcode.SUB, size, values.of(a), values.of(b)), type);
      case MUL -> wrap(multiply(a, b), type);
      case NEG -> wrap(graph.op(Opcode.NEG, size, values.of(a)), type);
      case AND -> and(a, b);
      case OR -> binary(Opcode.OR, Opcode.OR_CONSTANT, a, b);
      case XOR -> binary(Opcode.XOR, Opcode.XOR_CONSTANT, a, b);
      case NOT -> not(a);
      case SELECT -> choose(values.conditions.flags(a), apply.arg(1), b);
      case DIV, REM -> divide(apply);
      default -> type.bytes() < 4 ? null : selectFullWidth(apply, size);
    };
  }

  private @Nullable Node selectFullWidth(Apply apply, int size) {
    Node a = values.of(apply.arg(0));
    Expr b = apply.args().getLast();
    return switch (apply.op()) {
      case SHL -> shift(Opcode.SHL, Opcode.SHLX, a, b);
      case SHR -> shift(Opcode.SAR, Opcode.SARX, a, b);
      case USHR -> shift(Opcode.SHR, Opcode.SHRX, a, b);
      case ROTATE_LEFT -> b instanceof Const ? shift(Opcode.ROL, Opcode.ROL, a, b) : null;
      case BIT_COUNT -> graph.op(Opcode.POPCNT, size, a);
      case LEADING_ZEROS -> graph.op(Opcode.LZCNT, size, a);
      case TRAILING_ZEROS -> graph.op(Opcode.TZCNT, size, a);
      case REVERSE_BYTES -> graph.op(Opcode.BSWAP, size, a);
      case MUL_HIGH ->
          size == 8 ? graph.op(Opcode.IMUL_WIDE, 8, Register.RDX, a, values.of(b)) : null;
      default -> null;
    };
  }

  private Node shift(Opcode byConstant, Opcode byRegister, Node value, Expr count) {
    int size = Graph.size(count.type());
    return count instanceof Const constant
        ? graph.op(byConstant, size, (int) constant.bits() & (8 * size - 1), value)
        : graph.op(byRegister, size, value, values.of(count));
  }

  private Node multiply(Expr a, Expr b) {
    if (b instanceof Const factor && factor.bits() > 0 && Long.bitCount(factor.bits()) == 1) {
      int count = Long.numberOfTrailingZeros(factor.bits());
      return graph.op(Opcode.SHL, Graph.size(a.type()), count, values.of(a));
    }
    return binary(Opcode.IMUL, Opcode.IMUL_CONSTANT, a, b);
  }

  private Node and(Expr a, Expr b) {
    if (Const.is(b, 0xFF) || Const.is(b, 0xFFFF)) {
      return wrap(values.of(a), Const.is(b, 0xFF) ? Prim.UBYTE : Prim.CHAR);
    } else if (a.is(Op.NOT) && !(b instanceof Const)) {
      return graph.op(Opcode.ANDN, Graph.size(a.type()), values.of(a.arg(0)), values.of(b));
    }
    return binary(Opcode.AND, Opcode.AND_CONSTANT, a, b);
  }

  private Node not(Expr value) {
    Prim type = value.type().lane();
    if (value instanceof Apply compare && compare.op().form() == Op.Form.COMPARE) {
      return values.conditions.value(values.conditions.of(compare).negated());
    }
    return type.isUnsigned()
        ? graph.op(Opcode.XOR_CONSTANT, 4, (int) type.max(), values.of(value))
        : graph.op(Opcode.NOT, Graph.size(type), values.of(value));
  }

  private Node choose(Condition.Flags flags, Expr then, Expr otherwise) {
    Node moved = values.of(then);
    Node kept = values.of(otherwise);
    int size = Graph.size(then.type());
    return moved.kind == Node.Kind.VARIABLE && moved.depth >= kept.depth
        ? graph.op(Opcode.CMOV, size, flags.code().negated().number(), moved, kept, flags.writer())
        : graph.op(Opcode.CMOV, size, flags.code().number(), kept, moved, flags.writer());
  }

  /** The processor traps on a divisor of zero, and on -1 with the least dividend. */
  private Node divide(Apply apply) {
    Prim type = apply.type().lane();
    Prim wide = type == Prim.LONG ? type : Prim.INT;
    Expr divisor = Raw.convert(apply.arg(1), wide);
    Expr negates = Exprs.eq(divisor, new Const(wide, -1));
    Expr traps = Exprs.or(negates, Exprs.eq(divisor, Const.zero(wide)));
    Node safe = values.of(Exprs.select(traps, new Const(wide, 1), divisor));
    int part = apply.is(Op.DIV) ? Register.RAX : Register.RDX;
    Expr result =
        values.name(graph.op(Opcode.IDIV, wide.bytes(), part, values.of(apply.arg(0)), safe), wide);
    return wrap(values.of(Exprs.select(negates, Raw.of(Op.NEG, result), result)), type);
  }
}
