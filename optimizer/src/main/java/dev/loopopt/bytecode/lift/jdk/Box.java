package dev.loopopt.bytecode.lift.jdk;

import dev.loopopt.analysis.JdkCalls;
import dev.loopopt.bytecode.lift.structure.Graph;
import dev.loopopt.bytecode.lift.structure.Operand;
import dev.loopopt.bytecode.lift.structure.Virtual;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Prim;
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

  /** Models {@code intValue} and its siblings on a virtual box; null for other methods. */
  public static @Nullable Operand unwrap(MethodInsnNode call, Operand box) {
    Box wanted = unboxedBy(call);
    return wanted == null ? null : Operand.of(Exprs.convert(box.state(), wanted.primitive));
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

  /** As {@link #unwrap}, on a real box of this class. */
  @Nullable Operand read(Graph graph, MethodInsnNode call, Expr box) {
    return unboxedBy(call) == null
        ? null
        : unwrap(call, Operand.of(graph.call(JdkCalls.unbox(primitive), box)));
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
