/** The text form of the IR. */
@NullMarked
package dev.loopopt.ir.text;

import org.jspecify.annotations.NullMarked;
