/** Puts sites at loop headers. This runs inside a class transformer, so it uses no lambda. */
@NullMarked
package dev.loopopt.bytecode.site;

import org.jspecify.annotations.NullMarked;
