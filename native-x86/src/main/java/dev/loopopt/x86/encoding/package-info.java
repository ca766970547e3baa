/** Turns instructions into bytes. */
@NullMarked
package dev.loopopt.x86.encoding;

import org.jspecify.annotations.NullMarked;
