package dev.loopopt.bytecode.lift;

import dev.loopopt.bytecode.lift.program.ClassInfo;
import dev.loopopt.bytecode.lift.program.Linker;
import dev.loopopt.bytecode.lift.program.Program;
import dev.loopopt.bytecode.lift.structure.DeadEnd;
import dev.loopopt.bytecode.lift.structure.Graph;
import dev.loopopt.bytecode.lift.structure.Operand;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.FieldRef;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Var;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;

/** Reads and writes fields. */
final class Fields {
  private final Graph graph;
  private final Program program;
  private final Linker linker;
  private final Samples samples;
  private final Set<Expr> constants = new HashSet<>();

  Fields(Graph graph, Program program, Linker linker, Samples samples) {
    this.graph = graph;
    this.program = program;
    this.linker = linker;
    this.samples = samples;
  }

  /** {@code object} is null for a static field. */
  Operand get(ClassInfo from, FieldInsnNode access, @Nullable Operand object) {
    Linker.Field field = resolve(from, access);
    FieldRef reference = field.reference();
    boolean isConstant = reference.isStatic() && field.has(Opcodes.ACC_FINAL);
    if (isConstant && reference.type() instanceof Prim) {
      // HotSpot folds these too, once the class is initialized.
      Const constant = Operations.constant(samples.read(reference, null));
      if (constant != null) {
        return Operand.of(constant);
      }
    }
    Var value = graph.read(reference, holder(field, object));
    if (isConstant) {
      constants.add(value);
    }
    return Operand.of(value);
  }

  /** The object that {@code reference} is for certain, if it comes from a static final field. */
  @Nullable Object constant(Expr reference) {
    return constants.contains(reference) ? samples.of(reference) : null;
  }

  void put(ClassInfo from, FieldInsnNode access, @Nullable Operand object, Operand value) {
    Linker.Field field = resolve(from, access);
    if (field.has(Opcodes.ACC_FINAL)) {
      throw DeadEnd.unsupported("a store to the final field " + field);
    }
    FieldRef reference = field.reference();
    graph.add(
        new Stmt.PutField(
            reference, holder(field, object), value.as(reference.type()), graph.line()));
  }

  private Linker.Field resolve(ClassInfo from, FieldInsnNode access) {
    Linker.Field field = linker.field(from, access);
    if (field.has(Opcodes.ACC_VOLATILE)) {
      throw DeadEnd.unsupported("the volatile field " + field);
    }
    if (field.reference().isStatic() && !program.isInitialized(field.owner())) {
      throw DeadEnd.unsupported("the field " + field + ", whose class may not be initialized");
    }
    return field;
  }

  private @Nullable Expr holder(Linker.Field field, @Nullable Operand object) {
    if (object == null) {
      return null;
    }
    graph.checkNotNull(object.expr(), "the field " + field.node().name);
    return object.expr();
  }
}
