/** The command line. The agent loads none of it. */
@NullMarked
package dev.loopopt.cli;

import org.jspecify.annotations.NullMarked;
