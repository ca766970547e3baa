package dev.loopopt.x86;

import dev.loopopt.ir.Routine;
import dev.loopopt.profile.Behaviour;
import dev.loopopt.vector.NativeBackend;
import dev.loopopt.x86.linking.CodeMemory;
import dev.loopopt.x86.linking.Downcalls;
import dev.loopopt.x86.machine.Features;
import java.lang.invoke.MethodHandle;

/** Compiles routines to x86-64 code for Linux. */
public final class X86Backend implements NativeBackend {
  private final X86Target target;
  private final CodeMemory memory;
  private final Behaviour behaviour;

  /** Only a processor with these features can run the code. */
  public X86Backend(Features features) {
    this(features, new CodeMemory(CodeMemory.DEFAULT_LIMIT));
  }

  X86Backend(Features features, CodeMemory memory) {
    this(features, memory, Behaviour.UNKNOWN);
  }

  private X86Backend(Features features, CodeMemory memory, Behaviour behaviour) {
    this.target = new X86Target(features);
    this.memory = memory;
    this.behaviour = behaviour;
  }

  @Override
  public X86Backend guidedBy(Behaviour measured) {
    return new X86Backend(target.features(), memory, measured);
  }

  @Override
  public X86Target target() {
    return target;
  }

  @Override
  public MethodHandle compile(Routine routine) {
    return Downcalls.link(routine, target.translate(routine, behaviour).image(), memory);
  }

  @Override
  public String disassemble(Routine routine) {
    return target.translate(routine, behaviour).disassemble();
  }
}
