package dev.loopopt.bytecode.lift.structure;

import org.objectweb.asm.tree.analysis.Frame;

/** Numbers a frame's locals, and after them its stack entries. */
public final class Slots {
  private Slots() {}

  public static int count(Frame<Operand> frame) {
    return frame.getLocals() + frame.getStackSize();
  }

  public static Operand get(Frame<Operand> frame, int slot) {
    int entry = slot - frame.getLocals();
    return entry < 0 ? frame.getLocal(slot) : frame.getStack(entry);
  }

  public static void set(Frame<Operand> frame, int slot, Operand value) {
    int entry = slot - frame.getLocals();
    if (entry < 0) {
      frame.setLocal(slot, value);
    } else {
      frame.setStack(entry, value);
    }
  }
}
