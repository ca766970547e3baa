/** Gives classes their sites. This runs inside a class transformer, so it uses no lambda. */
@NullMarked
package dev.loopopt.agent.load;

import org.jspecify.annotations.NullMarked;
