/** JDK methods, modelled by their specified behaviour and public API. */
@NullMarked
package dev.loopopt.bytecode.lift.jdk;

import org.jspecify.annotations.NullMarked;
