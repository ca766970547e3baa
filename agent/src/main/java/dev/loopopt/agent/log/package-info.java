/** What happened to each loop: verbose output, the report and the profile. */
@NullMarked
package dev.loopopt.agent.log;

import org.jspecify.annotations.NullMarked;
