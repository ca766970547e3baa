package dev.loopopt.bytecode.flow;

import dev.loopopt.bytecode.flow.NaturalLoop.Edge;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** Finds and describes the loops of one method. */
final class LoopFinder {
  private final String owner;
  private final MethodNode method;
  private final List<Block> blocks;
  private final Liveness liveness;
  private final HeaderTypes types;
  private final BitSet heads = new BitSet();
  private final BitSet tangled = new BitSet();
  private boolean hasSubroutine;

  LoopFinder(String owner, MethodNode method) {
    this.owner = owner;
    this.method = method;
    blocks = FlowGraph.blocks(method);
    liveness = new Liveness(blocks);
    types = new HeaderTypes(owner, method);
  }

  MethodFlow find() {
    TreeMap<Integer, Block> byPosition = new TreeMap<>();
    for (Block block : blocks) {
      if (block.last().getOpcode() == Opcodes.JSR) {
        hasSubroutine = true;
        tangled.set(block.order);
      }
      for (Block next : block.successors) {
        if (next.order <= block.order) {
          heads.set(next.order);
          byPosition.put(next.position, next);
          if (!next.dominates(block)) {
            tangled.set(next.order);
          }
        }
      }
    }
    List<NaturalLoop> loops = new ArrayList<>();
    for (Block head : byPosition.values()) {
      loops.add(describe(loops.size(), head));
    }
    return new MethodFlow(owner, method, blocks, loops, tangled);
  }

  private NaturalLoop describe(int ordinal, Block head) {
    BitSet body = body(head);
    BitSet written = new BitSet();
    BitSet crossing = new BitSet();
    int loopsInside = 0;
    for (int i = body.nextSetBit(0); i >= 0; i = body.nextSetBit(i + 1)) {
      written.or(liveness.written(blocks.get(i)));
      crossing.or(liveness.readFirst(blocks.get(i)));
      loopsInside += heads.get(i) ? 1 : 0;
    }
    crossing.or(written);
    crossing.and(head.live);

    List<Local> parameters = new ArrayList<>();
    List<Local> results = new ArrayList<>();
    String refusal = obstacle(body);
    try {
      Frame<BasicValue> frame = types.at(head);
      for (int slot = crossing.nextSetBit(0); slot >= 0; slot = crossing.nextSetBit(slot + 1)) {
        BasicValue value = frame.getLocal(slot);
        boolean inexact = value instanceof SlotType known && known.kind != SlotType.Kind.EXACT;
        if (refusal == null && (value.getType() == null || (inexact && written.get(slot)))) {
          refusal = "the unknown type of ".concat(name(slot, head));
        }
        if (value.getType() != null) {
          Local local = new Local(slot, value.getType(), name(slot, head));
          parameters.add(local);
          if (written.get(slot)) {
            results.add(local);
          }
        }
      }
      refusal = refusal != null ? refusal : obstacle(frame);
    } catch (AnalyzerException e) {
      refusal = "code that does not verify";
    }
    return new NaturalLoop(
        ordinal,
        head,
        body,
        written,
        HeaderTypes.declaredFrame(head),
        edges(head, body, false),
        edges(head, body, true),
        loopsInside == 1,
        parameters,
        results,
        refusal);
  }

  private static BitSet body(Block head) {
    BitSet body = new BitSet();
    body.set(head.order);
    List<Block> pending = new ArrayList<>(head.predecessors);
    while (!pending.isEmpty()) {
      Block block = pending.remove(pending.size() - 1);
      if (!body.get(block.order) && head.dominates(block)) {
        body.set(block.order);
        pending.addAll(block.predecessors);
      }
    }
    return body;
  }

  private static List<Edge> edges(Block head, BitSet body, boolean fromInside) {
    List<Edge> edges = new ArrayList<>();
    if (head.order == 0 && !fromInside) {
      edges.add(new Edge(null, false));
    }
    for (Block from : head.predecessors) {
      if (body.get(from.order) == fromInside) {
        int firstJump = FlowGraph.fallsThrough(from.last()) ? 1 : 0;
        if (firstJump == 1 && from.successors.indexOf(head) == 0) {
          edges.add(new Edge(from.last(), false));
        }
        if (from.successors.lastIndexOf(head) >= firstJump) {
          edges.add(new Edge(from.last(), true));
        }
      }
    }
    return edges;
  }

  private @Nullable String obstacle(BitSet body) {
    // Liveness does not follow a subroutine's return, so it is unsound anywhere in the method.
    if (hasSubroutine) {
      return "a jsr instruction in the method";
    }
    if (body.intersects(tangled)) {
      return "a cycle with several entries";
    }
    for (int i = body.nextSetBit(0); i >= 0; i = body.nextSetBit(i + 1)) {
      if (blocks.get(i).isHandler) {
        return "an exception handler inside the loop";
      }
      for (AbstractInsnNode instruction : blocks.get(i).instructions) {
        int opcode = instruction.getOpcode();
        if (opcode == Opcodes.MONITORENTER || opcode == Opcodes.MONITOREXIT) {
          return "a synchronized block inside the loop";
        }
      }
    }
    return null;
  }

  private static @Nullable String obstacle(Frame<BasicValue> frame) {
    if (frame.getStackSize() > 0) {
      return "operands on the stack at the loop's header";
    }
    for (int slot = 0; slot < frame.getLocals(); slot++) {
      if (frame.getLocal(slot) instanceof SlotType known
          && known.kind == SlotType.Kind.UNINITIALIZED) {
        return "an object whose constructor has not run";
      }
    }
    return null;
  }

  private String name(int slot, Block head) {
    if (method.localVariables != null) {
      InsnList code = method.instructions;
      int at = code.indexOf(head.instructions.get(0));
      for (LocalVariableNode local : method.localVariables) {
        if (local.index == slot && code.indexOf(local.start) < at && at < code.indexOf(local.end)) {
          return local.name;
        }
      }
    }
    boolean isThis = slot == 0 && (method.access & Opcodes.ACC_STATIC) == 0;
    return isThis ? "this" : "v".concat(Integer.toString(slot));
  }
}
