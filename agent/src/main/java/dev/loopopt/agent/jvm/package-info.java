/** Reaches the running JVM's classes, class files and members. */
@NullMarked
package dev.loopopt.agent.jvm;

import org.jspecify.annotations.NullMarked;
