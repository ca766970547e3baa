/** Instructions, their operands, and the processors that run them. */
@NullMarked
package dev.loopopt.x86.machine;

import org.jspecify.annotations.NullMarked;
