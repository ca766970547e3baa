package dev.loopopt.x86;

import dev.loopopt.ir.Routine;
import dev.loopopt.vector.NativeBackend;
import dev.loopopt.x86.allocation.Allocator;
import dev.loopopt.x86.encoding.Assembler;
import dev.loopopt.x86.encoding.MachineCode;
import dev.loopopt.x86.linking.CodeMemory;
import dev.loopopt.x86.linking.Downcalls;
import dev.loopopt.x86.machine.Features;
import dev.loopopt.x86.selection.Selector;
import java.lang.invoke.MethodHandle;

/** Compiles routines to x86-64 code for Linux. */
public final class X86Backend implements NativeBackend {
  private final Features features;
  private final CodeMemory memory;

  /** Only a processor with these features can run the code. */
  public X86Backend(Features features) {
    this(features, new CodeMemory(CodeMemory.DEFAULT_LIMIT));
  }

  X86Backend(Features features, CodeMemory memory) {
    this.features = features;
    this.memory = memory;
  }

  @Override
  public X86Target target() {
    return new X86Target(features);
  }

  @Override
  public MethodHandle compile(Routine routine) {
    return Downcalls.link(routine, translate(routine, features).image(), memory);
  }

  @Override
  public String disassemble(Routine routine) {
    return translate(routine, features).disassemble();
  }

  static MachineCode translate(Routine routine, Features features) {
    return Assembler.assemble(Allocator.allocate(Selector.select(routine, features), features));
  }
}
