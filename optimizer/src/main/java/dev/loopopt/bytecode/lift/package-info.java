/** Lifts a loop to the IR: what each instruction means in a kernel, and inlining. */
@NullMarked
package dev.loopopt.bytecode.lift;

import org.jspecify.annotations.NullMarked;
