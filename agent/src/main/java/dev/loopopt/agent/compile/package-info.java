/** Compiles a site's loop with its live values. */
@NullMarked
package dev.loopopt.agent.compile;

import org.jspecify.annotations.NullMarked;
