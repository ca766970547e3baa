package dev.loopopt.bytecode.lift.jdk;

import static dev.loopopt.ir.Exprs.add;
import static dev.loopopt.ir.Exprs.eq;
import static dev.loopopt.ir.Exprs.not;

import dev.loopopt.analysis.JdkCalls;
import dev.loopopt.bytecode.lift.structure.DeadEnd;
import dev.loopopt.bytecode.lift.structure.Graph;
import dev.loopopt.bytecode.lift.structure.Operand;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt.Check.Reason;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * One call on a {@code java.nio} buffer. Absolute reads and writes go to the array behind a heap
 * buffer. Nothing that moves the position or the limit is modelled, so those are invariant.
 */
final class Buffers {
  private final Graph graph;
  private final Prim element;
  private final Expr buffer;
  private final @Nullable Object sample;

  Buffers(Graph graph, Prim element, Expr buffer, @Nullable Object sample) {
    this.graph = graph;
    this.element = element;
    this.buffer = buffer;
    this.sample = sample;
  }

  /** The element type of a buffer class; null for any other class. */
  static @Nullable Prim elementOf(String className) {
    return switch (className) {
      case "java/nio/ByteBuffer" -> Prim.BYTE;
      case "java/nio/ShortBuffer" -> Prim.SHORT;
      case "java/nio/CharBuffer" -> Prim.CHAR;
      case "java/nio/IntBuffer" -> Prim.INT;
      case "java/nio/LongBuffer" -> Prim.LONG;
      case "java/nio/FloatBuffer" -> Prim.FLOAT;
      case "java/nio/DoubleBuffer" -> Prim.DOUBLE;
      default -> null;
    };
  }

  @Nullable Operand call(MethodInsnNode call, List<Operand> args) {
    if (args.isEmpty()) {
      Expr result = property(call.name);
      return result == null ? null : Operand.of(result);
    }
    Type[] params = Type.getArgumentTypes(call.desc);
    boolean reads = call.name.startsWith("get") && params.length == 1;
    boolean writes = call.name.startsWith("put") && params.length == 2;
    Box moved = Box.ofPrimitive(writes ? params[1] : Type.getReturnType(call.desc));
    if (!(reads || writes) || params[0].getSort() != Type.INT || moved == null) {
      return null;
    }
    if (sample instanceof Buffer known && !known.hasArray()) {
      throw DeadEnd.unsupported("a direct, read-only or view buffer");
    }
    Prim type = moved.primitive();
    int count = type.bytes() / element.bytes();
    Expr index = args.get(0).expr();
    Models.checkIndex(
        graph,
        index,
        add(graph.call(JdkCalls.BUFFER_LIMIT, buffer), 1L - count),
        "the index into a buffer");
    graph.check(graph.call(JdkCalls.BUFFER_HAS_ARRAY, buffer), Reason.ASSUMPTION, "a heap buffer");
    Expr array = graph.call(JdkCalls.bufferArray(element), buffer);
    Expr first = add(index, graph.call(JdkCalls.BUFFER_ARRAY_OFFSET, buffer));
    ByteView view = count == 1 ? null : new ByteView(graph, type, assumeOrder());
    if (reads) {
      return Operand.of(view == null ? graph.load(array, first) : view.read(array, first));
    } else if (view == null) {
      graph.store(array, first, args.get(1));
    } else {
      view.write(array, first, args.get(1).expr());
    }
    return Operand.of(buffer);
  }

  private @Nullable Expr property(String name) {
    return switch (name) {
      case "limit" -> graph.call(JdkCalls.BUFFER_LIMIT, buffer);
      case "position" -> graph.call(JdkCalls.BUFFER_POSITION, buffer);
      case "capacity" -> graph.call(JdkCalls.BUFFER_CAPACITY, buffer);
      case "remaining" -> graph.call(JdkCalls.BUFFER_REMAINING, buffer);
      default -> null;
    };
  }

  /** Assumes the sample's byte order, or else the default. Returns whether it is big-endian. */
  private boolean assumeOrder() {
    boolean bigEndian =
        !(sample instanceof ByteBuffer known) || known.order() == ByteOrder.BIG_ENDIAN;
    Expr isBig =
        eq(graph.call(JdkCalls.BUFFER_ORDER, buffer), graph.read(JdkCalls.BIG_ENDIAN, null));
    graph.check(bigEndian ? isBig : not(isBig), Reason.ASSUMPTION, "the byte order of a buffer");
    return bigEndian;
  }
}
