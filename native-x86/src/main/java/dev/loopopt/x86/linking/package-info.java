/** Makes bytes callable from Java. */
@NullMarked
package dev.loopopt.x86.linking;

import org.jspecify.annotations.NullMarked;
