/** Times the samples in forked JVMs, with and without the agent. */
@NullMarked
package dev.loopopt.benchmarks;

import org.jspecify.annotations.NullMarked;
