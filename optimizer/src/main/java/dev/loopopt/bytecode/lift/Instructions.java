package dev.loopopt.bytecode.lift;

import static org.objectweb.asm.Opcodes.AASTORE;
import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.ARRAYLENGTH;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.INSTANCEOF;
import static org.objectweb.asm.Opcodes.INVOKEDYNAMIC;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.LDC;
import static org.objectweb.asm.Opcodes.MONITORENTER;
import static org.objectweb.asm.Opcodes.MONITOREXIT;
import static org.objectweb.asm.Opcodes.MULTIANEWARRAY;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.NEWARRAY;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.SALOAD;

import dev.loopopt.bytecode.lift.jdk.Cursor;
import dev.loopopt.bytecode.lift.program.ClassInfo;
import dev.loopopt.bytecode.lift.program.LambdaSite;
import dev.loopopt.bytecode.lift.program.Linker;
import dev.loopopt.bytecode.lift.structure.DeadEnd;
import dev.loopopt.bytecode.lift.structure.Graph;
import dev.loopopt.bytecode.lift.structure.Operand;
import dev.loopopt.bytecode.lift.structure.Semantics;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import dev.loopopt.ir.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.Interpreter;

/** What one method's instructions mean in a kernel. ASM's frame moves the values about. */
final class Instructions extends Interpreter<Operand> implements Semantics {
  private final Graph graph;
  private final ClassInfo owner;
  private final Linker linker;
  private final Fields fields;
  private final Calls calls;
  private Frame<Operand> frame = new Frame<>(0, 0);

  Instructions(Graph graph, ClassInfo owner, Linker linker, Fields fields, Calls calls) {
    super(ASM9);
    this.graph = graph;
    this.owner = owner;
    this.linker = linker;
    this.fields = fields;
    this.calls = calls;
  }

  @Override
  public void execute(AbstractInsnNode instruction, Frame<Operand> current) {
    frame = current;
    try {
      current.execute(instruction, this);
    } catch (AnalyzerException e) {
      throw DeadEnd.unsupported("code that does not verify");
    }
  }

  @Override
  public Type type(org.objectweb.asm.Type type) {
    return linker.type(owner, type);
  }

  @Override
  public Operand newValue(org.objectweb.asm.@Nullable Type type) {
    return Operand.UNUSABLE;
  }

  @Override
  public Operand newOperation(AbstractInsnNode instruction) {
    Const constant = Operations.constant(instruction);
    if (constant != null) {
      return Operand.of(constant);
    } else if (instruction instanceof FieldInsnNode access) {
      return fields.get(owner, access, null);
    } else if (instruction instanceof LdcInsnNode load && load.cst instanceof String) {
      return Operand.unavailable("a string constant");
    }
    throw unsupported(instruction);
  }

  @Override
  public Operand copyOperation(AbstractInsnNode instruction, Operand value) {
    return value;
  }

  @Override
  public Operand unaryOperation(AbstractInsnNode instruction, Operand a) {
    return switch (instruction.getOpcode()) {
      case GETFIELD -> fields.get(owner, (FieldInsnNode) instruction, a);
      case PUTSTATIC -> {
        fields.put(owner, (FieldInsnNode) instruction, null, a);
        yield Operand.UNUSABLE;
      }
      case ARRAYLENGTH -> {
        graph.checkNotNull(array(a), "the length of an array");
        yield Operand.of(Exprs.length(a.expr()));
      }
      case CHECKCAST -> calls.casts().cast(owner, a, named(instruction));
      case INSTANCEOF -> Operand.of(calls.casts().isInstance(owner, a, named(instruction)));
      default -> require(Operations.unary(instruction, a), instruction);
    };
  }

  @Override
  public Operand binaryOperation(AbstractInsnNode instruction, Operand a, Operand b) {
    int opcode = instruction.getOpcode();
    if (opcode >= IALOAD && opcode <= SALOAD) {
      return Operand.of(graph.load(array(a), b.expr()));
    } else if (instruction instanceof FieldInsnNode access) {
      fields.put(owner, access, a, b);
      return Operand.UNUSABLE;
    } else if (Operations.divides(opcode)) {
      graph.checkDivisor(b.expr());
    }
    return require(Operations.binary(opcode, a, b), instruction);
  }

  @Override
  public Operand ternaryOperation(
      AbstractInsnNode instruction, Operand a, Operand index, Operand value) {
    if (instruction.getOpcode() == AASTORE) {
      throw unsupported(instruction);
    }
    graph.store(array(a), index.expr(), value);
    return Operand.UNUSABLE;
  }

  @Override
  public Operand naryOperation(AbstractInsnNode instruction, List<? extends Operand> values) {
    List<Operand> args = List.copyOf(values);
    if (instruction instanceof MethodInsnNode call) {
      if (!args.isEmpty()
          && args.get(0).virtual() instanceof Cursor cursor
          && call.getOpcode() == INVOKEINTERFACE) {
        return cursor.call(graph, call.name + call.desc, args.get(0), frame);
      }
      return calls.invoke(owner, call, args);
    }
    LambdaSite site =
        instruction instanceof InvokeDynamicInsnNode dynamic ? LambdaSite.of(owner, dynamic) : null;
    return require(site == null ? null : Closure.make(site, args), instruction);
  }

  @Override
  public void returnOperation(AbstractInsnNode instruction, Operand value, Operand expected) {
    throw new AssertionError("the explorer executes returns");
  }

  @Override
  public Operand merge(Operand a, Operand b) {
    throw new AssertionError("the explorer joins paths");
  }

  private static org.objectweb.asm.Type named(AbstractInsnNode instruction) {
    return org.objectweb.asm.Type.getObjectType(((TypeInsnNode) instruction).desc);
  }

  /** The verifier lets nothing else be used as an array but a value that is always null. */
  private static Expr array(Operand operand) {
    if (!(operand.expr().type() instanceof Type.Array)) {
      throw DeadEnd.unsupported("an array that is always null");
    }
    return operand.expr();
  }

  private static Operand require(@Nullable Operand result, AbstractInsnNode instruction) {
    if (result == null) {
      throw unsupported(instruction);
    }
    return result;
  }

  private static DeadEnd unsupported(AbstractInsnNode instruction) {
    return DeadEnd.unsupported(
        switch (instruction.getOpcode()) {
          case NEW -> "a new " + named(instruction).getClassName();
          case NEWARRAY, ANEWARRAY, MULTIANEWARRAY -> "a new array";
          case AASTORE -> "a store into an array of references";
          case MONITORENTER, MONITOREXIT -> "a synchronized block";
          case INVOKEDYNAMIC -> "a dynamic call to " + ((InvokeDynamicInsnNode) instruction).name;
          case LDC -> "a constant that needs linking";
          default -> "the instruction " + instruction.getOpcode();
        });
  }
}
