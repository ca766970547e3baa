package dev.loopopt.x86.machine;

import org.jspecify.annotations.Nullable;

/** A virtual register, which allocation gives a number. It may be written more than once. */
public final class Register implements Operand {
  public static final int RAX = 0;
  public static final int RCX = 1;
  public static final int RDX = 2;
  public static final int RBX = 3;
  public static final int RSP = 4;
  public static final int RBP = 5;
  public static final int RSI = 6;
  public static final int RDI = 7;

  private final Bank bank;
  private final int bytes;
  private final boolean fixed;
  private final @Nullable Memory home;
  private int number;

  private Register(Bank bank, int bytes, int number, @Nullable Memory home) {
    this.bank = bank;
    this.bytes = bank == Bank.VECTOR ? Math.max(16, bytes) : 8;
    this.fixed = number >= 0;
    this.number = number;
    this.home = home;
  }

  public static Register virtual(Bank bank, int bytes) {
    return new Register(bank, bytes, -1, null);
  }

  /** A register that is written once, with what {@code home} holds. Spilling it needs no store. */
  public static Register caching(Bank bank, int bytes, Memory home) {
    return new Register(bank, bytes, -1, home);
  }

  /** The general register that an instruction or the calling convention demands. */
  public static Register fixed(int number) {
    return new Register(Bank.GENERAL, 8, number, null);
  }

  public Bank bank() {
    return bank;
  }

  /** How much a copy or a spill must move. */
  public int bytes() {
    return bytes;
  }

  public boolean isFixed() {
    return fixed;
  }

  public @Nullable Memory home() {
    return home;
  }

  /** The number in the encoding, or -1 before allocation. */
  public int number() {
    return number;
  }

  public void assign(int real) {
    number = real;
  }
}
