package dev.loopopt.vector;

import dev.loopopt.ir.Apply;
import dev.loopopt.ir.Op;
import dev.loopopt.ir.Prim;
import dev.loopopt.ir.Stmt;
import dev.loopopt.ir.Type;

/**
 * A target that compiles whatever fits a register.
 *
 * @param masksNarrowLanes whether bytes and shorts can be accessed under a mask
 */
record AnyTarget(int vectorBytes, boolean masksNarrowLanes) implements Target {
  @Override
  public String name() {
    return "the test target";
  }

  @Override
  public int vectorRegisters() {
    return 32;
  }

  @Override
  public boolean supports(Apply operation) {
    return Vectors.bytes(operation) <= vectorBytes;
  }

  @Override
  public boolean supports(Stmt.Access access) {
    boolean wide = access.type().lane().bits() >= Integer.SIZE;
    boolean indexed = access.index().type() instanceof Type.Vector;
    boolean whole = access.type() instanceof Prim || Vectors.isFull(access.when());
    return wide || (!indexed && (whole || masksNarrowLanes));
  }

  @Override
  public double cycles(Apply operation) {
    return operation.is(Op.REINTERPRET) ? 0 : 1;
  }

  @Override
  public double cycles(Stmt.Access access) {
    return 1;
  }
}
