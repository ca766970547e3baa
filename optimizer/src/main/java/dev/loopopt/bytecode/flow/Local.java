package dev.loopopt.bytecode.flow;

import org.objectweb.asm.Type;

/**
 * A local variable at a loop's header.
 *
 * @param type {@code int} for all that the JVM holds as one, {@code long}, {@code float}, {@code
 *     double}, or a reference type to which the verifier finds the local assignable. For a loop's
 *     result it is exactly the verifier's type.
 * @param name the debug name, or else {@code this} or {@code v} and the slot
 */
public record Local(int slot, Type type, String name) {}
