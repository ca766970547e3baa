/** The profile file, which the agent writes and the next run or the plugin reads. */
@NullMarked
package dev.loopopt.profile;

import org.jspecify.annotations.NullMarked;
