/**
 * Finds the loops of a method, and the locals that cross their headers. This runs inside a class
 * transformer, so it loads no application class and uses no lambda or string concatenation.
 */
@NullMarked
package dev.loopopt.bytecode.flow;

import org.jspecify.annotations.NullMarked;
