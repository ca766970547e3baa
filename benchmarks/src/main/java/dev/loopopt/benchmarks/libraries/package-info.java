/** Whole jobs on unmodified libraries from Maven Central. */
@NullMarked
package dev.loopopt.benchmarks.libraries;

import org.jspecify.annotations.NullMarked;
