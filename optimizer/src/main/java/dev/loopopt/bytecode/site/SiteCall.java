package dev.loopopt.bytecode.site;

import dev.loopopt.bytecode.flow.NaturalLoop;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * How one site reaches its kernel. The code that it writes defines no label, and needs at most two
 * stack slots beyond the loop's parameters, which {@link Sites#pushParameters} pushes.
 */
public interface SiteCall {
  /** Pushes whether to call the kernel. */
  void test(MethodVisitor code, NaturalLoop loop);

  /** Calls the kernel, which pushes the carrier of {@link Sites#yields}. */
  void call(MethodVisitor code, NaturalLoop loop);

  /**
   * Jumps to {@code skip} if the kernel did nothing. The carrier is an array here, and stays on the
   * stack either way.
   */
  void skipIfIdle(MethodVisitor code, NaturalLoop loop, Label skip);
}
