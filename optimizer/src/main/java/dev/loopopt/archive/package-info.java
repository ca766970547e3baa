/** Rewrites jars, folders and class files, for the command line and the Maven plugin. */
@NullMarked
package dev.loopopt.archive;

import org.jspecify.annotations.NullMarked;
