/** Rewrites from IR to IR, one per file. */
@NullMarked
package dev.loopopt.transform;

import org.jspecify.annotations.NullMarked;
