/** Turns a routine into instructions on virtual registers. */
@NullMarked
package dev.loopopt.x86.selection;

import org.jspecify.annotations.NullMarked;
