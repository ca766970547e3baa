/** The x86-64 back end: selection, allocation, encoding and linking, in that order. */
@NullMarked
package dev.loopopt.x86;

import org.jspecify.annotations.NullMarked;
