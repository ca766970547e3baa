/** Plain Java helpers that kernels call. Build-time rewriting copies their bytecode. */
@NullMarked
package dev.loopopt.support;

import org.jspecify.annotations.NullMarked;
