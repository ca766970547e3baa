/** Turns counted loops into vector code, for any processor that a {@code Target} describes. */
@NullMarked
package dev.loopopt.vector;

import org.jspecify.annotations.NullMarked;
