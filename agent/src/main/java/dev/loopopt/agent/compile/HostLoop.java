package dev.loopopt.agent.compile;

import dev.loopopt.agent.site.LoopInfo;
import dev.loopopt.agent.site.Preparation;
import dev.loopopt.agent.site.Progress;
import dev.loopopt.agent.site.Site;
import dev.loopopt.bytecode.flow.Block;
import dev.loopopt.bytecode.flow.Local;
import dev.loopopt.bytecode.flow.MethodFlow;
import dev.loopopt.bytecode.flow.NaturalLoop;
import dev.loopopt.bytecode.lift.program.ClassSource;
import dev.loopopt.bytecode.site.Fingerprint;
import dev.loopopt.options.Options;
import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** A site's loop, found again in the code that its class runs now. */
record HostLoop(Class<?> host, MethodFlow flow, NaturalLoop loop) {
  static HostLoop find(Site site, ClassSource classes, Options options) {
    LoopInfo info = site.loop();
    Class<?> host = classes.loaded(site.loader(), info.place().className());
    byte[] bytes = host == null ? null : classes.bytes(host);
    MethodNode method =
        bytes == null
            ? null
            : read(Preparation.apply(bytes, true, options, said -> {}), info.method());
    if (host == null || method == null || Fingerprint.of(method) != info.fingerprint()) {
      throw new Declined(Cause.UNSUPPORTED, "a method that another agent changes later", 0);
    }
    MethodFlow flow = MethodFlow.of(Type.getInternalName(host), method);
    NaturalLoop loop = flow.loops().get(info.ordinal());
    for (Local result : loop.results()) {
      if (!canCast(host, result.type())) {
        throw new Declined(Cause.UNSUPPORTED, "the inaccessible type of " + result.name(), 0);
      }
    }
    return new HostLoop(host, flow, loop);
  }

  /** The results that the loop increments. */
  List<Progress.Counter> counters() {
    List<Progress.Counter> counters = new ArrayList<>();
    for (int i = 0; i < loop.results().size(); i++) {
      Local result = loop.results().get(i);
      int step = result.type().getSort() == Type.INT ? step(result.slot()) : 0;
      for (int parameter = 0; step != 0 && parameter < loop.parameters().size(); parameter++) {
        if (loop.parameters().get(parameter).slot() == result.slot()) {
          counters.add(new Progress.Counter(parameter, i + 1, step));
        }
      }
    }
    return counters;
  }

  private int step(int slot) {
    for (Block block : flow.blocks()) {
      for (AbstractInsnNode node : block.instructions()) {
        if (node instanceof IincInsnNode increment
            && increment.var == slot
            && loop.contains(block)) {
          return increment.incr;
        }
      }
    }
    return 0;
  }

  /** The site casts each reference that it writes back, and a frame may name any class. */
  private static boolean canCast(Class<?> host, Type type) {
    Type element = type.getSort() == Type.ARRAY ? type.getElementType() : type;
    if (element.getSort() != Type.OBJECT) {
      return true;
    }
    try {
      Class<?> target = Class.forName(element.getClassName(), false, host.getClassLoader());
      Module module = target.getModule();
      if (!Modifier.isPublic(target.getModifiers())) {
        return module.equals(host.getModule())
            && target.getPackageName().equals(host.getPackageName());
      }
      return host.getModule().canRead(module)
          && module.isExported(target.getPackageName(), host.getModule());
    } catch (ClassNotFoundException | LinkageError e) {
      return false;
    }
  }

  private static @Nullable MethodNode read(byte[] bytes, String wanted) {
    List<MethodNode> found = new ArrayList<>();
    ClassVisitor finder =
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access,
              String name,
              String descriptor,
              @Nullable String signature,
              String @Nullable [] exceptions) {
            if (!wanted.equals(name + descriptor)) {
              return null;
            }
            found.add(new MethodNode(access, name, descriptor, signature, exceptions));
            return found.get(0);
          }
        };
    new ClassReader(bytes).accept(finder, ClassReader.EXPAND_FRAMES);
    return found.isEmpty() ? null : found.get(0);
  }
}
