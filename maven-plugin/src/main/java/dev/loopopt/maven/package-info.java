/** The Maven goals. */
@NullMarked
package dev.loopopt.maven;

import org.jspecify.annotations.NullMarked;
