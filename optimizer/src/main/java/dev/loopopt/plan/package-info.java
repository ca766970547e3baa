/** Guards a lifted loop, and chooses its schedule. */
@NullMarked
package dev.loopopt.plan;

import org.jspecify.annotations.NullMarked;
