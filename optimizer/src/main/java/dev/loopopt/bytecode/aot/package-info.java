/** Gives a class its kernels at build time, so that it needs no agent. */
@NullMarked
package dev.loopopt.bytecode.aot;

import org.jspecify.annotations.NullMarked;
