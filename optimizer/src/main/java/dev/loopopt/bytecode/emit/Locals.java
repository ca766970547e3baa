package dev.loopopt.bytecode.emit;

import dev.loopopt.ir.Var;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.commons.InstructionAdapter;

/** Gives variables local slots, which are free again when their scope ends. */
public final class Locals {
  private final InstructionAdapter code;
  private final Map<Var, Integer> slots = new HashMap<>();
  private int next;

  /** Slots below {@code first} are left alone. */
  public Locals(InstructionAdapter code, int first) {
    this.code = code;
    this.next = first;
  }

  public void declare(Var variable) {
    place(variable, next);
    next += Erasure.asm(variable.type()).getSize();
  }

  /** Says that the variable lives in a slot that is already taken. */
  public void place(Var variable, int slot) {
    slots.put(variable, slot);
  }

  public int slot(Var variable) {
    Integer slot = slots.get(variable);
    if (slot == null) {
      throw new IllegalArgumentException(variable + " is not defined");
    }
    return slot;
  }

  public void load(Var variable) {
    code.load(slot(variable), Erasure.asm(variable.type()));
  }

  public void store(Var variable) {
    code.store(slot(variable), Erasure.asm(variable.type()));
  }

  /** Declares the variable with the value on the stack. */
  public void define(Var variable) {
    declare(variable);
    store(variable);
  }

  /** Opens a scope; pass the result to {@link #leave}. */
  int enter() {
    return next;
  }

  void leave(int scope) {
    next = scope;
  }
}
