package dev.loopopt.bytecode.lift.jdk;

import static dev.loopopt.ir.Exprs.add;
import static dev.loopopt.ir.Exprs.convert;
import static dev.loopopt.ir.Exprs.or;

import dev.loopopt.bytecode.lift.structure.Graph;
import dev.loopopt.bytecode.lift.structure.Operand;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Type;
import java.lang.invoke.VarHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.MethodInsnNode;

/** Wider values in a byte array, as buffers and {@code byteArrayViewVarHandle} access them. */
public final class ByteView {
  private final Graph graph;
  private final Prim type;
  private final boolean bigEndian;

  ByteView(Graph graph, Prim type, boolean bigEndian) {
    this.graph = graph;
    this.type = type;
    this.bigEndian = bigEndian;
  }

  /** Models a plain {@code get} or {@code set} on a known view handle; null for anything else. */
  public static @Nullable Operand callHandle(
      Graph graph, @Nullable Object known, MethodInsnNode call, List<Operand> args) {
    // An adapted handle can have the same types and do anything, so it is told by its class.
    if (!(known instanceof VarHandle handle)
        || !handle.getClass().getName().startsWith("java.lang.invoke.VarHandleByteArrayAs")) {
      return null;
    }
    String value = handle.varType().descriptorString();
    boolean reads = (call.name + call.desc).equals("get([BI)" + value);
    boolean writes = (call.name + call.desc).equals("set([BI" + value + ")V");
    if (!(reads || writes)
        || !handle.coordinateTypes().equals(List.of(byte[].class, int.class))
        || !(args.get(1).expr().type() instanceof Type.Array)) {
      return null;
    }
    ByteView view = new ByteView(graph, Type.of(handle.varType()).lane(), isBigEndian(handle));
    if (reads) {
      return Operand.of(view.read(args.get(1).expr(), args.get(2).expr()));
    }
    view.write(args.get(1).expr(), args.get(2).expr(), args.get(3).expr());
    return Operand.UNUSABLE;
  }

  Expr read(Expr bytes, Expr first) {
    Prim wide = type.bytes() == Long.BYTES ? Prim.LONG : Prim.INT;
    Expr bits = Const.zero(wide);
    for (int i = 0; i < type.bytes(); i++) {
      Expr part = BoxMethods.unsigned(graph.load(bytes, add(first, i)), Prim.BYTE, wide);
      bits = or(bits, Exprs.of(Op.SHL, part, shift(wide, i)));
    }
    return type.isFloating() ? Exprs.apply(Op.REINTERPRET, type, bits) : convert(bits, type);
  }

  /** Writes all the bytes or none. */
  void write(Expr bytes, Expr first, Expr value) {
    Expr bits = type.isFloating() ? BoxMethods.rawBits(value) : value;
    for (int i = 0; i < type.bytes(); i++) {
      graph.checkIndex(bytes, add(first, i));
    }
    for (int i = 0; i < type.bytes(); i++) {
      graph.store(bytes, add(first, i), Operand.of(Exprs.of(Op.SHR, bits, shift(bits.type(), i))));
    }
  }

  private Const shift(Type wide, int position) {
    return new Const(wide, (long) Byte.SIZE * (bigEndian ? type.bytes() - 1 - position : position));
  }

  /** A handle does not tell its order, so this reads a value whose first byte alone is set. */
  private static boolean isBigEndian(VarHandle handle) {
    byte[] probe = new byte[Long.BYTES];
    probe[0] = Byte.MAX_VALUE;
    Object value = handle.withInvokeBehavior().get(probe, 0);
    return (value instanceof Number number ? number.doubleValue() : (Character) value)
        > Byte.MAX_VALUE;
  }
}
