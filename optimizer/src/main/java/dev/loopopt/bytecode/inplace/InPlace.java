package dev.loopopt.bytecode.inplace;

import dev.loopopt.bytecode.emit.ClassFile;
import dev.loopopt.bytecode.emit.SyntheticMethods;
import dev.loopopt.bytecode.flow.Block;
import dev.loopopt.bytecode.flow.MethodFlow;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.bytecode.site.Sites;
import dev.loopopt.options.Options;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import dev.loopopt.remark.Remark;
import java.util.List;
import java.util.function.Consumer;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Rewrites the innermost loops that hold calls. HotSpot makes the same changes itself, so a pass
 * runs here only when the options force it.
 */
public final class InPlace {
  private InPlace() {}

  /** Whether the options force any pass that works in place. */
  public static boolean isRequested(Options options) {
    return !ForcedPasses.of(options).isEmpty();
  }

  /**
   * Rewrites a class without loading any.
   *
   * @param remarks told of each loop that a pass changed, or that could not be changed
   * @return the same array if no loop changed
   */
  public static byte[] rewrite(byte[] bytes, Options options, Consumer<Remark> remarks) {
    ClassFile file = new ClassFile(bytes);
    ClassNode owner = file.node();
    boolean changed = false;
    for (MethodNode method : owner.methods) {
      if (!options.selects(file.binaryName(), method.name)
          || method.name.startsWith(SyntheticMethods.PREFIX)) {
        continue;
      }
      for (NaturalLoop loop : MethodFlow.loopsOf(owner.name, method)) {
        Remark.Place place = new Remark.Place(file.binaryName(), method.name, loop.line());
        try {
          List<String> passes = rewrite(owner, method, loop.header(), options);
          if (!passes.isEmpty()) {
            changed = true;
            remarks.accept(
                Remark.applied(place, Remark.IN_PLACE, passes, Remark.BYTECODE, List.of()));
          }
        } catch (Declined why) {
          remarks.accept(Remark.missed(place, why));
        }
      }
    }
    return changed ? file.toBytes() : bytes;
  }

  /** Returns the passes that changed the loop. The flow is new, since other loops may have. */
  private static List<String> rewrite(
      ClassNode owner, MethodNode method, AbstractInsnNode header, Options options) {
    MethodFlow flow = MethodFlow.of(owner.name, method);
    for (NaturalLoop loop : flow.loops()) {
      if (loop.header() == header && loop.innermost() && holdsCall(flow, loop)) {
        String refusal = Sites.refusal(loop);
        if (refusal != null) {
          throw new Declined(Cause.CONTROL_FLOW, refusal, loop.line());
        }
        ForcedPasses passes = new ForcedPasses(new LoopCode(flow, loop), options);
        if (!passes.applied.isEmpty()) {
          new Splice(passes.lifted).insert(passes.result(), owner);
        }
        return passes.applied;
      }
    }
    return List.of();
  }

  private static boolean holdsCall(MethodFlow flow, NaturalLoop loop) {
    for (Block block : flow.blocks()) {
      for (AbstractInsnNode instruction : block.instructions()) {
        boolean calls =
            instruction instanceof MethodInsnNode || instruction instanceof InvokeDynamicInsnNode;
        if (calls && loop.contains(block)) {
          return true;
        }
      }
    }
    return false;
  }
}
