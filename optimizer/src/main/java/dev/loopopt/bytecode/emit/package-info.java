/** Turns scalar IR into bytecode that HotSpot compiles as if javac had written it. */
@NullMarked
package dev.loopopt.bytecode.emit;

import org.jspecify.annotations.NullMarked;
