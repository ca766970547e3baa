/** Gives each virtual register a real one, or a place in memory. */
@NullMarked
package dev.loopopt.x86.allocation;

import org.jspecify.annotations.NullMarked;
