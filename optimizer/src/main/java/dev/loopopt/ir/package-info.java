/** The structured SSA form that every pass reads and writes. */
@NullMarked
package dev.loopopt.ir;

import org.jspecify.annotations.NullMarked;
