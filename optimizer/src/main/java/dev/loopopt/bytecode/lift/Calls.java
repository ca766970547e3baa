package dev.loopopt.bytecode.lift;

import dev.loopopt.bytecode.flow.MethodFlow;
import dev.loopopt.bytecode.lift.jdk.Box;
import dev.loopopt.bytecode.lift.jdk.ByteView;
import dev.loopopt.bytecode.lift.jdk.Models;
import dev.loopopt.bytecode.lift.program.ClassInfo;
import dev.loopopt.bytecode.lift.program.LambdaClass;
import dev.loopopt.bytecode.lift.program.Linker;
import dev.loopopt.bytecode.lift.program.Program;
import dev.loopopt.bytecode.lift.structure.DeadEnd;
import dev.loopopt.bytecode.lift.structure.Explorer;
import dev.loopopt.bytecode.lift.structure.Graph;
import dev.loopopt.bytecode.lift.structure.Operand;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.FieldRef;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Frame;

/** Finds what a call runs, and puts a model of it or its code in its place. */
final class Calls {
  private static final int MAX_DEPTH = 12;

  /** Counts labels, lines and frames as well as instructions. */
  private static final int MAX_CALLEE_SIZE = 1500;

  private final Graph graph;
  private final Program program;
  private final Linker linker;
  private final Samples samples;
  private final Casts casts;
  private final Fields fields;

  private final List<MethodNode> active = new ArrayList<>();

  Calls(Graph graph, Program program, Linker linker, Samples samples) {
    this.graph = graph;
    this.program = program;
    this.linker = linker;
    this.samples = samples;
    casts = new Casts(graph, linker);
    fields = new Fields(graph, program, linker, samples);
  }

  Explorer explorer(ClassInfo owner, MethodFlow flow) {
    Instructions instructions = new Instructions(graph, owner, linker, fields, this);
    return new Explorer(graph, flow, instructions, owner == program.host());
  }

  Casts casts() {
    return casts;
  }

  /** The call's result, which means nothing for {@code void}. A receiver is the first argument. */
  Operand invoke(ClassInfo from, MethodInsnNode call, List<Operand> args) {
    Operand result =
        call.getOpcode() == Opcodes.INVOKESTATIC
            ? invokeStatic(from, call, args)
            : invokeOn(from, call, args);
    if (result == null) {
      throw DeadEnd.unsupported("a call to " + call.owner.replace('/', '.') + "." + call.name);
    }
    return result;
  }

  private @Nullable Operand invokeStatic(ClassInfo from, MethodInsnNode call, List<Operand> args) {
    Operand modelled = Models.callStatic(graph, call, args);
    if (modelled != null) {
      return modelled;
    }
    ClassInfo named = program.find(from, call.owner);
    Linker.Method method =
        named == null || !program.trustsCode(named) ? null : linker.method(from, call);
    return method != null && program.isInitialized(method.owner()) ? inline(method, args) : null;
  }

  private @Nullable Operand invokeOn(ClassInfo from, MethodInsnNode call, List<Operand> args) {
    Operand receiver = args.get(0);
    if (receiver.virtual() instanceof Closure closure) {
      return invoke(closure, call, args);
    } else if (receiver.virtual() instanceof Box box) {
      return box.call(graph, call, args);
    } else if (call.owner.equals("java/lang/invoke/VarHandle")) {
      return ByteView.callHandle(graph, fields.constant(receiver.expr()), call, args);
    } else if (call.owner.startsWith("[") || call.name.equals("<init>")) {
      return null;
    }
    if (Models.isSealed(call.owner)) {
      graph.checkNotNull(receiver.expr(), "a call to " + call.name);
      return Models.callOn(graph, call.owner, call, args, () -> samples.of(receiver.expr()));
    }
    Linker.Method resolved =
        program.find(from, call.owner) == null ? null : linker.method(from, call);
    if (resolved == null) {
      return null;
    }
    boolean isSpecial = call.getOpcode() == Opcodes.INVOKESPECIAL;
    if (!isSpecial
        && !resolved.has(Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL)
        && !resolved.owner().has(Opcodes.ACC_FINAL)) {
      return dispatch(linker.resolve(from, call.owner), call, resolved, args);
    }
    graph.checkNotNull(receiver.expr(), "a call to " + call.name);
    return inline(isSpecial ? linker.selectSpecial(from, call, resolved) : resolved, args);
  }

  /** Assumes the class of a typical receiver, or with none at hand, the class that is named. */
  private @Nullable Operand dispatch(
      ClassInfo named, MethodInsnNode call, Linker.Method resolved, List<Operand> args) {
    Expr receiver = args.get(0).expr();
    Object sample = samples.of(receiver);
    boolean isConcrete = !named.has(Opcodes.ACC_ABSTRACT) && program.isLoaded(named);
    ClassInfo actual = sample != null ? program.classOf(sample) : isConcrete ? named : null;
    if (actual == null || !linker.isSubtype(actual, named)) {
      return null;
    }
    graph.assumeClass(receiver, actual.type());
    if (actual.isPlatform()) {
      Operand modelled = Models.callOn(graph, actual.name(), call, args, () -> sample);
      Linker.Method method =
          modelled != null || sample == null ? null : linker.select(actual, resolved);
      return modelled != null ? modelled : inline(method, args);
    }
    LambdaClass lambda = actual.lambda();
    if (lambda == null || !lambda.site().instruction().name.equals(call.name)) {
      return inline(linker.select(actual, resolved), args);
    }
    List<Operand> captured = new ArrayList<>();
    for (FieldRef field : lambda.captured()) {
      captured.add(Operand.of(graph.read(field, receiver)));
    }
    return invoke(new Closure(lambda.site(), captured), call, args);
  }

  private @Nullable Operand invoke(Closure closure, MethodInsnNode call, List<Operand> args) {
    return closure.site().implementsMethod(call.name, call.desc)
        ? closure.call(this, args.subList(1, args.size()))
        : null;
  }

  private @Nullable Operand inline(Linker.@Nullable Method method, List<Operand> args) {
    if (method == null
        || method.has(Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE | Opcodes.ACC_SYNCHRONIZED)
        || !program.trustsCode(method.owner())) {
      return null;
    }
    if (active.contains(method.node()) || active.size() == MAX_DEPTH) {
      throw DeadEnd.unsupported("a recursive or deep call to " + method);
    }
    MethodFlow flow = method.owner().code(method.node(), MAX_CALLEE_SIZE);
    if (flow == null) {
      throw DeadEnd.unsupported("a call to the long method " + method);
    }
    Explorer explorer = explorer(method.owner(), flow);
    Frame<Operand> frame = explorer.emptyFrame();
    int slot = 0;
    for (Operand arg : args) {
      if (arg.isMutable()) {
        throw DeadEnd.unsupported("an iterator passed to " + method);
      }
      frame.setLocal(slot, arg);
      slot += arg.getSize();
    }
    active.add(method.node());
    try {
      Operand result = explorer.inline(frame, method.toString());

      return result != null ? result : Operand.UNUSABLE;
    } finally {
      active.remove(active.size() - 1);
    }
  }
}
