/** Facts about loops: induction, bounds, reductions and dependences. */
@NullMarked
package dev.loopopt.analysis;

import org.jspecify.annotations.NullMarked;
