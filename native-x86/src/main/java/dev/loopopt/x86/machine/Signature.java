package dev.loopopt.x86.machine;

import dev.loopopt.ir.Routine;
import dev.loopopt.ir.Var;
import java.util.ArrayList;
import java.util.List;

/**
 * How a routine is called: first the arrays' addresses, then the bits of each scalar as a {@code
 * long}, which is also how the result returns. Both groups are padded, so that routines share a few
 * descriptors.
 */
public record Signature(List<Var> arrays, List<Var> scalars) {
  public static Signature of(Routine routine) {
    List<Var> arrays = new ArrayList<>();
    List<Var> scalars = new ArrayList<>();
    for (Var param : routine.params()) {
      (param.type().isReference() ? arrays : scalars).add(param);
    }
    return new Signature(arrays, scalars);
  }

  public int arraySlots() {
    return roundUp(arrays.size(), arrays.size() <= 8 ? 2 : 4);
  }

  public int scalarSlots() {
    return roundUp(scalars.size(), 4);
  }

  /** The position of a parameter among the arguments of the machine code. */
  public int position(Var param) {
    int array = arrays.indexOf(param);
    return array >= 0 ? array : arraySlots() + scalars.indexOf(param);
  }

  private static int roundUp(int count, int unit) {
    return Math.max(1, Math.ceilDiv(count, unit)) * unit;
  }
}
