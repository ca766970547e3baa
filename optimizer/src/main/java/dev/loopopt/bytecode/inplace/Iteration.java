package dev.loopopt.bytecode.inplace;

import dev.loopopt.bytecode.flow.Block;
import dev.loopopt.ir.Callee;
import java.util.Map;

/**
 * One pass through the loop's original instructions. Its arguments are the counters, then the
 * hoisted terms.
 *
 * @param decided the only successor of each block whose test the IR has already made
 */
record Iteration(Map<Block, Block> decided) implements Callee.Opaque {
  @Override
  public String name() {
    return "iteration";
  }
}
