package dev.loopopt.x86.machine;

/** What an instruction reads or writes. */
public sealed interface Operand permits Register, Memory {}
