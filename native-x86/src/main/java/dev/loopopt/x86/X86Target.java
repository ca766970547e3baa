package dev.loopopt.x86;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Stmt;
import dev.loopopt.profile.Behaviour;
import dev.loopopt.vector.Target;
import dev.loopopt.x86.allocation.Allocator;
import dev.loopopt.x86.encoding.Assembler;
import dev.loopopt.x86.encoding.MachineCode;
import dev.loopopt.x86.machine.Features;
import dev.loopopt.x86.selection.Costs;
import dev.loopopt.x86.selection.Selector;

/** What the back end can compile for an instruction set. It needs no such processor. */
public record X86Target(Features features) implements Target {
  public MachineCode translate(Routine routine) {
    return translate(routine, Behaviour.UNKNOWN);
  }

  MachineCode translate(Routine routine, Behaviour behaviour) {
    return Assembler.assemble(
        Allocator.allocate(Selector.select(routine, features, behaviour), features));
  }

  @Override
  public String name() {
    return features == Features.AVX2 ? "AVX2" : "AVX-512";
  }

  @Override
  public int vectorBytes() {
    return features.vectorBytes();
  }

  @Override
  public int vectorRegisters() {
    return features.vectorRegisters();
  }

  @Override
  public boolean supports(Apply operation) {
    return Double.isFinite(cycles(operation));
  }

  @Override
  public boolean supports(Stmt.Access access) {
    return Double.isFinite(cycles(access));
  }

  @Override
  public double cycles(Apply operation) {
    return Costs.of(operation, features);
  }

  @Override
  public double cycles(Stmt.Access access) {
    return Costs.of(access, features);
  }
}
