package dev.loopopt.bytecode.lift.jdk;

import dev.loopopt.analysis.JdkCalls;
import dev.loopopt.bytecode.lift.structure.Graph;
import dev.loopopt.bytecode.lift.structure.Operand;
import dev.loopopt.bytecode.lift.structure.Virtual;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Prim;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** The wrapper classes. A box made inside the loop is just its value, widened as on the stack. */
public enum Box implements Virtual {
  BOOLEAN(Prim.BOOL, "java/lang/Boolean"),
  BYTE(Prim.BYTE, "java/lang/Byte"),
  SHORT(Prim.SHORT, "java/lang/Short"),
  CHARACTER(Prim.CHAR, "java/lang/Character"),
  INTEGER(Prim.INT, "java/lang/Integer"),
  LONG(Prim.LONG, "java/lang/Long"),
  FLOAT(Prim.FLOAT, "java/lang/Float"),
  DOUBLE(Prim.DOUBLE, "java/lang/Double");

  private final Prim primitive;
  private final String className;

  Box(Prim primitive, String className) {
    this.primitive = primitive;
    this.className = className;
  }

  /** Null for a reference type or {@code void}. */
  public static @Nullable Box ofPrimitive(Type type) {
    for (Box box : values()) {
      if (box.descriptor().equals(type.getDescriptor())) {
        return box;
      }
    }
    return null;
  }

  static @Nullable Box ofClass(String name) {
    for (Box box : values()) {
      if (box.className.equals(name)) {
        return box;
      }
    }
    return null;
  }

  /** Models unboxing and {@code equals} on a box of this class, real or not; null otherwise. */
  public @Nullable Operand call(Graph graph, MethodInsnNode call, List<Operand> args) {
    Box wanted = unboxedBy(call);
    if (wanted != null) {
      return Operand.of(Exprs.convert(contents(graph, args.get(0)), wanted.primitive));
    } else if (!(call.name + call.desc).equals("equals(Ljava/lang/Object;)Z")) {
      return null;
    }
    Operand other = args.get(1);
    if (other.virtual() instanceof Box box && box != this) {
      return Operand.of(Const.FALSE);
    } else if (other.virtual() != this) {
      graph.assumeClass(other.expr(), JdkCalls.unbox(primitive).owner());
    }
    return Operand.of(
        Exprs.eq(comparable(contents(graph, args.get(0))), comparable(contents(graph, other))));
  }

  public Prim primitive() {
    return primitive;
  }

  public Operand wrap(Operand value) {
    return Operand.of(this, value.expr());
  }

  public boolean isA(String name) {
    boolean isNumber = this != BOOLEAN && this != CHARACTER;
    return name.equals(className) || (isNumber && name.equals("java/lang/Number"));
  }

  @Override
  public String description() {
    return "a new " + className.replace('/', '.');
  }

  boolean isValueOf(MethodInsnNode call) {
    return call.name.equals("valueOf") && call.desc.startsWith("(" + descriptor() + ")");
  }

  private Expr contents(Graph graph, Operand box) {
    return box.virtual() == this
        ? box.state()
        : Operand.of(graph.call(JdkCalls.unbox(primitive), box.expr())).expr();
  }

  private Expr comparable(Expr value) {
    return primitive.isFloating() ? BoxMethods.canonicalBits(value) : value;
  }

  private static @Nullable Box unboxedBy(MethodInsnNode call) {
    Box box = ofPrimitive(Type.getReturnType(call.desc));
    boolean unboxes =
        box != null && call.name.equals(box.primitive.javaClass().getName() + "Value");
    return unboxes && call.desc.startsWith("()") ? box : null;
  }

  private String descriptor() {
    return Type.getDescriptor(primitive.javaClass());
  }
}
