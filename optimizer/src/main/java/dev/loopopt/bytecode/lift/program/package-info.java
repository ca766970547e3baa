/** What the lifter may know of other classes, in a running JVM or at build time. */
@NullMarked
package dev.loopopt.bytecode.lift.program;

import org.jspecify.annotations.NullMarked;
