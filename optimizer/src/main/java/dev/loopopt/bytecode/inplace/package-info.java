/** Applies the order-preserving passes to loops with calls, inside the loop's own method. */
@NullMarked
package dev.loopopt.bytecode.inplace;

import org.jspecify.annotations.NullMarked;
