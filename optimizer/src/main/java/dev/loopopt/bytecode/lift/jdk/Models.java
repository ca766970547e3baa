package dev.loopopt.bytecode.lift.jdk;

import static dev.loopopt.ir.Exprs.and;
import static dev.loopopt.ir.Exprs.eq;
import static dev.loopopt.ir.Exprs.le;
import static dev.loopopt.ir.Exprs.lt;

import dev.loopopt.analysis.JdkCalls;
import dev.loopopt.bytecode.lift.structure.Graph;
import dev.loopopt.bytecode.lift.structure.Operand;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt.Check.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.MethodInsnNode;

/** Finds the model of a JDK method. Each call gives null where there is none. */
public final class Models {
  private static final String STRING = "java/lang/String";
  private static final String ARRAY_LIST = "java/util/ArrayList";

  private Models() {}

  public static @Nullable Operand callStatic(Graph graph, MethodInsnNode call, List<Operand> args) {
    Box box = Box.ofClass(call.owner);
    if (call.owner.equals("java/util/Objects")) {
      return objects(graph, call.name, args);
    } else if (box != null && box.isValueOf(call)) {
      return box.wrap(args.get(0));
    }
    boolean isMath = call.owner.equals("java/lang/Math");
    if (box == null && !isMath && !call.owner.equals("java/lang/StrictMath")) {
      return null;
    }
    List<Expr> numbers = new ArrayList<>();
    for (Operand arg : args) {
      if (arg.virtual() != null || arg.expr().type().isReference()) {
        return null;
      }
      numbers.add(arg.expr());
    }
    if (numbers.isEmpty()) {
      return null;
    }
    if (box != null) {
      return BoxMethods.call(graph, box.primitive(), call.name, numbers);
    }
    Expr result = MathMethods.call(graph, call.name, numbers, isMath);
    Box returned = Box.ofPrimitive(org.objectweb.asm.Type.getReturnType(call.desc));
    return result == null || returned == null
        ? null
        : Operand.of(Exprs.convert(result, returned.primitive()));
  }

  /** Whether only the JDK can extend this class, so that its specification holds for any object. */
  public static boolean isSealed(String owner) {
    return owner.equals(STRING) || Box.ofClass(owner) != null || Buffers.elementOf(owner) != null;
  }

  /**
   * Models a call on a receiver that is not null.
   *
   * @param owner the receiver's exact class, or a sealed one
   * @param sample gives a typical receiver, if one is known
   */
  public static @Nullable Operand callOn(
      Graph graph,
      String owner,
      MethodInsnNode call,
      List<Operand> args,
      Supplier<@Nullable Object> sample) {
    Expr receiver = args.get(0).expr();
    Box box = Box.ofClass(owner);
    Prim element = Buffers.elementOf(owner);
    if (element != null) {
      return new Buffers(graph, element, receiver, sample.get())
          .call(call, args.subList(1, args.size()));
    } else if (box != null) {
      return box.call(graph, call, args);
    } else if (owner.equals(ARRAY_LIST)
        && (call.name + call.desc).equals("iterator()Ljava/util/Iterator;")) {
      return Cursor.over(graph.call(JdkCalls.LIST_ELEMENTS, receiver));
    }
    Expr result =
        switch (owner + "." + call.name + call.desc) {
          case STRING + ".length()I" -> graph.call(JdkCalls.STRING_LENGTH, receiver);
          case STRING + ".isEmpty()Z" -> isZero(graph.call(JdkCalls.STRING_LENGTH, receiver));
          case STRING + ".charAt(I)C" ->
              graph.load(graph.call(JdkCalls.STRING_CHARS, receiver), args.get(1).expr());
          case ARRAY_LIST + ".size()I" -> graph.call(JdkCalls.LIST_SIZE, receiver);
          case ARRAY_LIST + ".isEmpty()Z" -> isZero(graph.call(JdkCalls.LIST_SIZE, receiver));
          case ARRAY_LIST + ".get(I)Ljava/lang/Object;" ->
              graph.load(graph.call(JdkCalls.LIST_ELEMENTS, receiver), args.get(1).expr());
          default -> null;
        };
    return result == null ? null : Operand.of(result);
  }

  /** Checks that {@code 0 <= index < limit}. */
  static void checkIndex(Graph graph, Expr index, Expr limit, String detail) {
    graph.check(and(le(Const.zero(index.type()), index), lt(index, limit)), Reason.THROW, detail);
  }

  private static Expr isZero(Expr count) {
    return eq(count, Const.of(0));
  }

  private static @Nullable Operand objects(Graph graph, String name, List<Operand> args) {
    switch (name) {
      case "requireNonNull" -> graph.checkNotNull(args.get(0).expr(), "Objects.requireNonNull");
      case "checkIndex" ->
          checkIndex(graph, args.get(0).expr(), args.get(1).expr(), "Objects.checkIndex");
      default -> {
        return null;
      }
    }
    return args.get(0);
  }
}
