/** Atomic output, and file errors in words. */
@NullMarked
package dev.loopopt.io;

import org.jspecify.annotations.NullMarked;
