package dev.loopopt.bytecode.lift.jdk;

import dev.loopopt.bytecode.lift.structure.DeadEnd;
import dev.loopopt.bytecode.lift.structure.Graph;
import dev.loopopt.bytecode.lift.structure.Operand;
import dev.loopopt.bytecode.lift.structure.Slots;
import dev.loopopt.bytecode.lift.structure.Virtual;
import dev.loopopt.ir.Const;
import dev.loopopt.ir.Expr;
import dev.loopopt.ir.Exprs;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * An iterator over an {@code ArrayList}, made inside the loop. Its state is the next index. No
 * kernel changes a list, so the iterator cannot see a modification.
 */
public final class Cursor implements Virtual {
  private final Expr elements;

  private Cursor(Expr elements) {
    this.elements = elements;
  }

  static Operand over(Expr elements) {
    return Operand.of(new Cursor(elements), Const.of(0));
  }

  /** Calls a method, given by name and descriptor, and advances the copies in {@code frame}. */
  public Operand call(Graph graph, String method, Operand iterator, Frame<Operand> frame) {
    Expr index = iterator.state();
    if (method.equals("hasNext()Z")) {
      return Operand.of(Exprs.lt(index, Exprs.length(elements)));
    } else if (!method.equals("next()Ljava/lang/Object;")) {
      throw DeadEnd.unsupported(
          "a call to java.util.Iterator." + method.substring(0, method.indexOf('(')));
    }
    Operand element = Operand.of(graph.load(elements, index));
    Operand advanced = Operand.of(this, Exprs.add(index, 1));
    for (int slot = 0; slot < Slots.count(frame); slot++) {
      if (Slots.get(frame, slot).virtual() == this) {
        Slots.set(frame, slot, advanced);
      }
    }
    return element;
  }

  @Override
  public String description() {
    return "a new iterator";
  }

  @Override
  public boolean isMutable() {
    return true;
  }
}
