/** Turns jumps into structured IR, whatever the other instructions are taken to mean. */
@NullMarked
package dev.loopopt.bytecode.lift.structure;

import org.jspecify.annotations.NullMarked;
