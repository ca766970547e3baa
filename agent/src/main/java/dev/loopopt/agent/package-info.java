/** The agent's entry points, and the sampler that finds hot loops. */
@NullMarked
package dev.loopopt.agent;

import org.jspecify.annotations.NullMarked;
