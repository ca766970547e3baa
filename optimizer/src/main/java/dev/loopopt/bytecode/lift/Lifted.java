package dev.loopopt.bytecode.lift;

import dev.loopopt.ir.Routine;
import java.util.Set;

/**
 * A loop in the IR.
 *
 * @param routine takes the loop's parameters and yields its results. Its body is one loop with no
 *     range and no break: every way out is a check.
 * @param dependencies the loaded classes whose code was inlined. Redefining one voids the routine.
 */
public record Lifted(Routine routine, Set<Class<?>> dependencies) {}
