/** The optimizer's entry point for build tools. */
@NullMarked
package dev.loopopt;

import org.jspecify.annotations.NullMarked;
