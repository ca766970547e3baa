package dev.loopopt.x86;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Stmt;
import dev.loopopt.vector.Target;
import dev.loopopt.x86.machine.Features;
import dev.loopopt.x86.selection.Costs;

/** What the back end can compile for an instruction set. It needs no such processor. */
public record X86Target(Features features) implements Target {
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
