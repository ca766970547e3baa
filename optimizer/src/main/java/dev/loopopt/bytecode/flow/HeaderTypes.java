package dev.loopopt.bytecode.flow;

import dev.loopopt.bytecode.flow.SlotType.Kind;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.Interpreter;

/** The types at a method's loop headers: from their stack map frames, or else inferred. */
final class HeaderTypes {
  private final String owner;
  private final MethodNode method;
  private Frame<BasicValue> @Nullable [] inferred;

  HeaderTypes(String owner, MethodNode method) {
    this.owner = owner;
    this.method = method;
  }

  static @Nullable FrameNode declaredFrame(Block head) {
    AbstractInsnNode node = head.instructions.get(0).getPrevious();
    for (; node != null && node.getOpcode() < 0; node = node.getPrevious()) {
      if (node instanceof FrameNode frame && frame.type == Opcodes.F_NEW) {
        return frame;
      }
    }
    return null;
  }

  /** References are {@link SlotType}s, and an unusable slot has no type. */
  Frame<BasicValue> at(Block head) throws AnalyzerException {
    FrameNode declared = declaredFrame(head);
    if (declared != null) {
      return read(declared);
    }
    if (inferred == null) {
      inferred = new Inference(method).analyze(owner, method);
    }
    return inferred[method.instructions.indexOf(head.instructions.get(0))];
  }

  private Frame<BasicValue> read(FrameNode declared) {
    Frame<BasicValue> frame = new Frame<>(method.maxLocals, declared.stack.size());
    for (int slot = 0; slot < method.maxLocals; slot++) {
      frame.setLocal(slot, BasicValue.UNINITIALIZED_VALUE);
    }
    int slot = 0;
    for (Object entry : declared.local) {
      BasicValue value = value(entry);
      frame.setLocal(slot, value);
      slot += value.getSize();
    }
    for (Object entry : declared.stack) {
      frame.push(value(entry));
    }
    return frame;
  }

  private static BasicValue value(Object entry) {
    if (entry instanceof String name) {
      return new SlotType(Type.getObjectType(name), Kind.EXACT);
    } else if (entry.equals(Opcodes.INTEGER)) {
      return BasicValue.INT_VALUE;
    } else if (entry.equals(Opcodes.LONG)) {
      return BasicValue.LONG_VALUE;
    } else if (entry.equals(Opcodes.FLOAT)) {
      return BasicValue.FLOAT_VALUE;
    } else if (entry.equals(Opcodes.DOUBLE)) {
      return BasicValue.DOUBLE_VALUE;
    } else if (entry.equals(Opcodes.TOP)) {
      return BasicValue.UNINITIALIZED_VALUE;
    }
    return entry.equals(Opcodes.NULL)
        ? SlotType.NULL
        : new SlotType(SlotType.OBJECT, Kind.UNINITIALIZED);
  }

  /** ASM's data-flow analysis, with frames that notice constructor calls. */
  private static final class Inference extends Analyzer<BasicValue> {
    Inference(MethodNode method) {
      super(new Typing(method.name.equals("<init>")));
    }

    @Override
    protected Frame<BasicValue> newFrame(int locals, int stack) {
      return new Constructing(locals, stack);
    }

    @Override
    protected Frame<BasicValue> newFrame(Frame<? extends BasicValue> frame) {
      return newFrame(frame.getLocals(), frame.getMaxStackSize()).init(frame);
    }
  }

  private static final class Constructing extends Frame<BasicValue> {
    Constructing(int locals, int stack) {
      super(locals, stack);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Copies of one new object share their value.
    public void execute(AbstractInsnNode instruction, Interpreter<BasicValue> typing)
        throws AnalyzerException {
      if (instruction instanceof MethodInsnNode call && call.name.equals("<init>")) {
        BasicValue blank = getStack(getStackSize() - 1 - Type.getArgumentCount(call.desc));
        BasicValue built = typing.newValue(blank.getType());
        for (int i = 0; i < getLocals(); i++) {
          setLocal(i, getLocal(i) == blank ? built : getLocal(i));
        }
        for (int i = 0; i < getStackSize(); i++) {
          setStack(i, getStack(i) == blank ? built : getStack(i));
        }
      }
      super.execute(instruction, typing);
    }
  }

  /** Keeps the reference types that {@link BasicInterpreter} forgets. */
  private static final class Typing extends BasicInterpreter {
    private final boolean inConstructor;

    Typing(boolean inConstructor) {
      super(ASM9);
      this.inConstructor = inConstructor;
    }

    @Override
    public BasicValue newValue(@Nullable Type type) {
      return type != null && type.getSort() >= Type.ARRAY
          ? new SlotType(type, Kind.EXACT)
          : super.newValue(type);
    }

    @Override
    public BasicValue newParameterValue(boolean isInstanceMethod, int slot, Type type) {
      return inConstructor && slot == 0 ? new SlotType(type, Kind.UNINITIALIZED) : newValue(type);
    }

    @Override
    public BasicValue newOperation(AbstractInsnNode instruction) throws AnalyzerException {
      BasicValue value = super.newOperation(instruction);
      return switch (instruction.getOpcode()) {
        case ACONST_NULL -> SlotType.NULL;
        case NEW -> new SlotType(value.getType(), Kind.UNINITIALIZED);
        default -> value;
      };
    }

    @Override
    public BasicValue binaryOperation(AbstractInsnNode instruction, BasicValue a, BasicValue b)
        throws AnalyzerException {
      if (instruction.getOpcode() != AALOAD) {
        return super.binaryOperation(instruction, a, b);
      }
      if (a instanceof SlotType array && array.getType().getSort() == Type.ARRAY) {
        return new SlotType(Type.getType(array.getType().getDescriptor().substring(1)), array.kind);
      }
      return SlotType.NULL;
    }

    @Override
    public BasicValue merge(BasicValue a, BasicValue b) {
      if (a instanceof SlotType first && b instanceof SlotType second) {
        return first.merge(second);
      }
      return super.merge(a, b);
    }
  }
}
